import { sectionWeights } from "../../kernel/search/section-weights.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { average, presence, type Sentence } from "./answer-sentences.ts";
import { CLEAR_DEFINITION, defines } from "./definitions.ts";
import type { Question, Wanted } from "./question.ts";
import { measures, offers } from "./sentence-quality.ts";

export interface Scored {
  sentence: Sentence;
  score: number;
}

/** What a sentence gains by being the sort of answer that is wanted. */
const REWARDS: Record<Wanted, number> = {
  // Enough to undo what a statement of aims loses in fitness.
  aim: 1.2,
  quantity: 0.6,
  finding: 0.5,
  overview: 0.5,
  list: 0.5,
  date: 0.3,
  reason: 0.3,
  method: 0.3,
  definition: 0.1,
};
/** The section tells more among sentences, whose words are few, than among passages. */
const SECTION_POWER = 1.5;
/** Keeps a sentence with none of the question's words on the list, for the reranker. */
const UNWORDED = 0.02;

/** The sentences that are fit to show, the best first. With `whole`, the question is about their work as a whole. */
export function byRules(asked: Question, sentences: Sentence[], whole: boolean): Scored[] {
  const weights = weigh(asked, sentences);
  const weightOf = sectionWeights(asked.text);
  return sentences
    .filter(({ passage }) => passage.division !== "apparatus" || !asked.wanted.has("finding"))
    .map((sentence) => {
      const { passage, form, fitness } = sentence;
      const fit = isDefinition(asked, sentence) ? Math.max(0.9, fitness) : fitness;
      const merit = whole ? asSummary(asked, sentence) : asAnswer(asked, weights, sentence);
      const place = weightOf({ section: passage.section, body: form }) ** (whole ? 0.5 : SECTION_POWER);
      return { sentence, score: merit * fit * place };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** A term that few of the sentences hold tells them apart better than one that most do. */
function weigh({ terms }: Question, sentences: Sentence[]): Map<string, number> {
  return new Map(
    [...terms].map(([term, weight]) => {
      const holders = sentences.filter((sentence) => sentence.terms.has(term)).length;
      return [term, holders === 0 ? 0 : weight * Math.log(2 + sentences.length / (holders + 2))];
    }),
  );
}

function asAnswer(asked: Question, weights: Map<string, number>, sentence: Sentence): number {
  const { text, terms, passage } = sentence;
  const kinds = termsOf(asked.listed.join(" "));
  const lists = kinds.some((kind) => terms.has(kind));
  // Asked what a paper found, its findings matter more than a sentence that repeats its title.
  const titled = asked.wanted.has("finding") ? 0.9 : 0.7;
  const covered = average(weights, (term) =>
    lists && kinds.includes(term) ? 1 : presence(sentence, term, titled, 0.2, 0.1),
  );
  const fitting = [...asked.wanted].filter((wanted) => offers(text, wanted));
  const sort = Math.max(0, ...fitting.map((wanted) => REWARDS[wanted]));
  const defining = asked.wanted.has("definition") ? 1.2 * defines(asked, sentence) : 0;
  const measured = fitting.includes("quantity") && measures(text) ? 0.3 : 0;
  const reports = asked.sought === "findings" && offers(text, "finding") ? 0.2 : 0;
  return (
    ((UNWORDED + covered) * (1 + sort + defining + measured + reports)) /
    (1 + 0.02 * Math.min(passage.rank, 10))
  );
}

/** A definition is often thick with symbols, or finished by a list, and is fit to show all the same. */
function isDefinition(asked: Question, sentence: Sentence): boolean {
  return (
    asked.wanted.has("definition") &&
    !/…|\?$/.test(sentence.text) &&
    defines(asked, sentence) >= CLEAR_DEFINITION
  );
}

function asSummary({ wanted }: Question, { text, passage, position }: Sentence): number {
  const { division } = passage;
  if (wanted.has("aim")) return offers(text, "aim") ? 3 : offers(text, "overview") ? 1.6 : 0.7;
  if (wanted.has("method"))
    return (
      (offers(text, "method") ? 1.6 : 1) * (division === "abstract" || division === "methods" ? 1.2 : 0.7)
    );
  const sort = offers(text, "finding") || (!wanted.has("finding") && offers(text, "overview")) ? 0.6 : 0;
  // An abstract moves from its background to its results.
  const late = division === "abstract" && wanted.has("finding") ? position / passage.sentences.length : 0;
  const place = division === "abstract" ? 1.6 : division === "conclusion" ? 1.4 : 0.7;
  return (1 + sort + 0.3 * late) * place;
}
