import type { Division } from "../../kernel/search/divisions.ts";
import { indexForm, termsOf } from "../../kernel/search/terms.ts";
import { average, holds, presence, type Sentence } from "./answer-sentences.ts";
import { CLEAR_DEFINITION, defines } from "./definitions.ts";
import { COMMON_WEIGHT, type Question, type Wanted } from "./question.ts";
import { isProcedure, measures, offers, refersBack } from "./sentence-quality.ts";

/** What a sentence gains by being the sort of answer that is wanted. */
const REWARDS: Record<Wanted, number> = {
  quantity: 0.6,
  finding: 0.5,
  overview: 0.5,
  list: 0.4,
  verdict: 0.5,
  date: 0.3,
  reason: 0.3,
  effect: 0.3,
  method: 0.3,
  definition: 0.1,
};

const DIVISION_WEIGHTS: Record<Division, number> = {
  abstract: 1.25,
  conclusion: 1.15,
  results: 1.05,
  body: 1,
  methods: 0.85,
  apparatus: 0.4,
};

/** A term that few of the sentences hold tells them apart better than one that most do. */
export function weigh({ terms }: Question, sentences: Sentence[]): Map<string, number> {
  return new Map(
    [...terms].map(([term, weight]) => {
      const holders = sentences.filter((sentence) => holds(sentence.terms, term)).length;
      return [term, holders === 0 ? 0 : weight * Math.log(2 + sentences.length / (holders + 2))];
    }),
  );
}

export function score(asked: Question, weights: Map<string, number>, sentence: Sentence): number {
  const { text, form, passage } = sentence;
  // Asked what a paper found, its findings matter more than a sentence that repeats its title.
  const ofPaper = asked.wanted.has("finding") || asked.wanted.has("overview");
  const lists =
    asked.listed.length > 0 &&
    (new RegExp(`\\b(?:${asked.listed.join("|")})\\b`, "i").test(text) ||
      (asked.wanted.has("effect") && offers(text, "effect") && offers(text, "list")));
  const titled = ofPaper || lists || asked.wanted.has("verdict") ? 0.85 : 0.6;
  const kinds = lists ? termsOf(asked.listed.join(" ")) : [];
  const covered = average(weights, (term) =>
    kinds.includes(term) ? 1 : presence(sentence, term, titled, 0.3, 0.15),
  );
  const phrases =
    asked.pairs.filter((pair) => form.includes(` ${pair} `)).length / Math.max(2, asked.pairs.length);
  const fitting = [...asked.wanted].filter((wanted) => offers(text, wanted));
  const sort = Math.max(0, ...fitting.map((wanted) => REWARDS[wanted]));
  const listing = lists ? 0.3 + (introducesList(asked, sentence) ? 0.6 : 0) : 0;
  const defining = asked.wanted.has("definition") ? 1.2 * defines(asked, sentence) : 0;
  const measured = fitting.includes("quantity")
    ? (measures(text) ? 0.3 : 0) + givesValue(asked, sentence)
    : 0;
  const reports = !ofPaper && !asked.wanted.has("method") && offers(text, "finding") ? 0.15 : 0;
  const opening = form.split(" ").slice(1, 4);
  const leads = opening.some((term) => (asked.terms.get(term) ?? 0) > COMMON_WEIGHT) ? 0.15 : 0;
  const fit = isDefinition(asked, sentence) ? Math.max(0.9, sentence.fitness) : sentence.fitness;
  const merit = 1 + 0.25 * phrases + sort + listing + defining + measured + reports + leads;
  return (
    (covered * merit * fit) / (1 + 0.02 * Math.min(passage.rank, passage.division === "abstract" ? 3 : 10))
  );
}

/** A definition is often thick with symbols, or finished by a list, and is fit to show all the same. */
export function isDefinition(asked: Question, sentence: Sentence): boolean {
  return (
    asked.wanted.has("definition") &&
    !/…|\?$/.test(sentence.text) &&
    defines(asked, sentence) >= CLEAR_DEFINITION
  );
}

/** How well a sentence serves when the question is about its work as a whole. */
export function summaryScore({ wanted, terms }: Question, sentence: Sentence): number {
  const { text, passage } = sentence;
  const sorts: Wanted[] = wanted.has("method")
    ? ["method"]
    : wanted.has("finding")
      ? ["finding"]
      : ["overview", "finding"];
  const fitting = sorts
    .map((sort) => (sort === "method" ? isProcedure(text) : offers(text, sort)))
    .indexOf(true);
  const concludes = wanted.has("finding") && /\bconclu/i.test(text) ? 0.3 : 0;
  const place = passage.division === "abstract" ? 1.3 : passage.division === "conclusion" ? 1.2 : 0.7;
  // An abstract moves from its background to its results.
  const late =
    passage.division === "abstract" && wanted.has("finding")
      ? sentence.position / passage.sentences.length
      : 0;
  const named =
    !wanted.has("method") && [...terms.keys()].some((term) => holds(sentence.terms, term)) ? 0.4 : 0;
  const merit =
    1 +
    (fitting < 0 ? 0 : 0.6 - 0.15 * fitting) +
    0.3 * late +
    (measures(text) ? 0.15 : 0) +
    named +
    concludes;
  return merit * place * sentence.fitness;
}

/** What a sentence is worth for where it stands and what it does there, whatever its words. */
export function placeWeight({ wanted }: Question, { text, position, passage }: Sentence): number {
  const leaning = refersBack(text) ? (position > 0 ? 0.9 : 0.7) : 1;
  const ofMethod = wanted.has("method") || (wanted.has("quantity") && offers(text, "quantity"));
  // An abstract opens with what was known before.
  const background =
    passage.division === "abstract" &&
    position < 2 &&
    passage.sentences.length > 4 &&
    !offers(text, "finding") &&
    !measures(text);
  const division = background
    ? 0.95
    : ofMethod && passage.division === "methods"
      ? 1.05
      : DIVISION_WEIGHTS[passage.division];
  return leaning * division * (!ofMethod && !wanted.has("overview") && isProcedure(text) ? 0.7 : 1);
}

/** "The risks of X include …", "the main challenges are …". */
function introducesList({ listed }: Question, { text }: Sentence): boolean {
  const naming = new RegExp(
    `\\b(?:${listed.join("|")})(?: \\S+){0,6}(?::|,? (?:include[sd]?|such as|like|namely|are|were)\\b)`,
    "i",
  );
  return naming.test(text) && offers(text, "list");
}

/** More when a figure closely follows the name of the quantity that was asked for. */
function givesValue({ measure }: Question, { text }: Sentence): number {
  if (!measure) return 0;
  const words = text.split(" ");
  const follows = words.some(
    (word, i) => indexForm(word).split(" ").includes(measure) && measures(words.slice(i, i + 14).join(" ")),
  );
  return follows ? 0.5 : 0;
}
