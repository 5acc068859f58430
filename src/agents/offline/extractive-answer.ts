import { plainText } from "../../core/plain-text.ts";
import { readsAsReferences } from "../../search/bibliography.ts";
import { indexForm, termsOf } from "../../search/terms.ts";
import type { Shown } from "../shown.ts";
import { LIGHT, type Question, readQuestion, type Wanted } from "./question.ts";
import { fitness, leansBack, measures, offers } from "./sentence-quality.ts";

const MOST_SENTENCES = 5;
const MOST_LEADS = 3;
/** The share of the question that a sentence, with its passage and title, must cover to bear on it. */
const ON_TOPIC = 0.6;
/** How near the best sentence another must score to be shown with it. */
const RUNNER_UP = 0.7;
const DUPLICATE = 0.6;
/** What a sentence gains by being the sort of answer that is wanted. */
const REWARDS: Record<Wanted, number> = {
  quantity: 0.6,
  finding: 0.5,
  overview: 0.5,
  date: 0.3,
  reason: 0.3,
  effect: 0.3,
  method: 0.3,
  definition: 0.1,
};

interface Sentence {
  n: number;
  text: string;
  /** The text in index form, with a space at each end. */
  form: string;
  terms: ReadonlySet<string>;
  fitness: number;
  passage: Passage;
  position: number;
}

interface Passage {
  rank: number;
  title: ReadonlySet<string>;
  sentences: Sentence[];
}

/** The numbers of the sentences that best answer a question, in the order to show them; none when nothing bears on it. */
export function chooseSentences(question: string, passages: Shown[]): number[] {
  const asked = readQuestion(question);
  const sentences = passages.flatMap(read);
  if (isPassingMention(asked, sentences)) return [];
  const weights = weigh(asked, sentences);
  const ranked = sentences
    .filter((sentence) => sentence.fitness > 0 && bearsOn(asked, sentence))
    .map((sentence) => ({ sentence, score: score(asked, weights, sentence) }))
    .sort((a, b) => b.score - a.score);

  const chosen: Sentence[] = [];
  let leads = 0;
  for (const { sentence, score } of ranked) {
    if (leads === MOST_LEADS || score < RUNNER_UP * (ranked[0]?.score ?? 0)) break;
    if (chosen.some((other) => repeats(other, sentence))) continue;
    const group = withNeighbours(asked, sentence, leads === 0).filter(
      (one) => !chosen.some((other) => repeats(other, one)),
    );
    if (chosen.length + group.length > MOST_SENTENCES) continue;
    chosen.push(...group);
    leads++;
  }
  return inReadingOrder(chosen).map(({ n }) => n);
}

/** The best comes first, but sentences that follow one another in their source stay together and in order. */
function inReadingOrder(chosen: Sentence[]): Sentence[] {
  const place = ({ passage, position }: Sentence): number => {
    const has = (at: number): boolean => chosen.some((other) => other === passage.sentences[at]);
    let [first, last] = [position, position];
    while (has(first - 1)) first--;
    while (has(last + 1)) last++;
    return chosen.findIndex((other) => passage.sentences.slice(first, last + 1).includes(other));
  };
  return chosen.toSorted((a, b) => place(a) - place(b) || a.position - b.position);
}

function read(shown: Shown, rank: number): Sentence[] {
  const title = indexForm(shown.title);
  const references = readsAsReferences(shown.sentences.map(({ text }) => text).join(" "));
  const passage: Passage = { rank, title: new Set(title.split(" ")), sentences: [] };
  passage.sentences = shown.sentences.map(({ n, text: markdown }, position) => {
    const text = plainText(markdown);
    // A name in a citation is not what the sentence is about.
    const form = indexForm(text.replace(/\(\p{Lu}[^()]{2,200}(?:19|20)\d\d[a-z]?\)/gu, ""));
    const fit = references || (form === title && shown.sentences.length > 1) ? 0 : fitness(text);
    return { n, text, form: ` ${form} `, terms: new Set(form.split(" ")), fitness: fit, passage, position };
  });
  return passage.sentences;
}

/** A term that few of the sentences hold tells them apart better than one that most do. */
function weigh({ terms }: Question, sentences: Sentence[]): Map<string, number> {
  return new Map(
    [...terms].map(([term, weight]) => {
      const holders = sentences.filter((sentence) => holds(sentence.terms, term)).length;
      return [term, holders === 0 ? 0 : weight * Math.log(2 + sentences.length / (holders + 2))];
    }),
  );
}

/** The stemmer leaves some relatives apart, such as "sleep" and "sleepless", so a long common beginning also counts. */
function holds(terms: ReadonlySet<string>, term: string): boolean {
  if (terms.has(term)) return true;
  if (term.length < 5) return false;
  const related = (other: string): boolean =>
    other.length >= 5 &&
    Math.abs(other.length - term.length) <= 3 &&
    (other.startsWith(term) || term.startsWith(other));
  return [...terms].some(related);
}

/** How much of `term` a sentence has, from the term itself down to a mention elsewhere in its passage. */
function presence(sentence: Sentence, term: string, title: number, near: number, far: number): number {
  if (holds(sentence.terms, term)) return 1;
  const { passage, position } = sentence;
  const distances = passage.sentences
    .filter(({ terms }) => holds(terms, term))
    .map((other) => position - other.position);
  return Math.max(
    holds(passage.title, term) ? title : 0,
    distances.includes(1) && leansBack(sentence.text) ? 0.8 : 0,
    distances.some((distance) => Math.abs(distance) === 1) ? near : 0,
    distances.length > 0 ? far : 0,
  );
}

function average(weights: Map<string, number>, value: (term: string) => number): number {
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  return total === 0
    ? 0
    : [...weights].reduce((sum, [term, weight]) => sum + weight * value(term), 0) / total;
}

/** A question that hangs on one word is not answered by a text that merely happens to use it. */
function isPassingMention({ terms, wanted }: Question, sentences: Sentence[]): boolean {
  const [topic, ...more] = [...terms.keys()].filter((term) => terms.get(term) !== LIGHT);
  if (!topic || more.length > 0 || terms.size === 1 || wanted.size > 0) return false;
  return sentences.filter((one) => holds(one.terms, topic) || one.passage.title.has(topic)).length < 3;
}

function bearsOn({ terms, pairs, wanted }: Question, sentence: Sentence): boolean {
  const topical = [...terms].filter(([, weight]) => weight > LIGHT).map(([term]) => term);
  const found = topical.filter((term) => presence(sentence, term, 1, 1, 1) > 0).length;
  if (found < Math.min(2, topical.length) || topical.length === 0) return false;
  // "Black box" is not defined by a passage that has "black" in one place and "box" in another.
  const { title, sentences } = sentence.passage;
  const together = pairs.some((pair) => sentences.some(({ form }) => form.includes(` ${pair} `)));
  const titled = topical.some((term) => title.has(term));
  if (wanted.has("definition") && pairs.length > 0 && !together && !titled) return false;
  // A title alone does not make every sentence under it an answer.
  const speaks = topical.some((term) => presence(sentence, term, 0, 0, 0) > 0);
  if (!speaks && ![...wanted].some((sort) => offers(sentence.text, sort))) return false;
  // A long question has words to spare, which no one passage will hold.
  const needed = found >= 3 ? ON_TOPIC * 0.8 : ON_TOPIC;
  return found >= 6 || average(terms, (term) => presence(sentence, term, 1, 0.9, 0.7)) >= needed;
}

function score(asked: Question, weights: Map<string, number>, sentence: Sentence): number {
  const { text, form, passage } = sentence;
  // Asked what a paper found, its findings matter more than a sentence that repeats its title.
  const ofPaper = asked.wanted.has("finding") || asked.wanted.has("overview");
  const covered = average(weights, (term) => presence(sentence, term, ofPaper ? 0.85 : 0.6, 0.3, 0.15));
  const phrases =
    asked.pairs.filter((pair) => form.includes(` ${pair} `)).length / Math.max(2, asked.pairs.length);
  const fitting = [...asked.wanted].filter((wanted) => offers(text, wanted));
  const sort = Math.max(0, ...fitting.map((wanted) => REWARDS[wanted]));
  const defining = asked.wanted.has("definition") ? 0.7 * defines(asked, sentence) : 0;
  const measured = fitting.includes("quantity") && measures(text) ? 0.2 : 0;
  const opening = form.split(" ").slice(1, 4);
  const leads = opening.some((term) => (asked.terms.get(term) ?? 0) > LIGHT) ? 0.15 : 0;
  const standing = leansBack(text) ? (sentence.position > 0 ? 0.9 : 0.7) : 1;
  return (
    (covered * (1 + 0.25 * phrases + sort + defining + measured + leads) * sentence.fitness * standing) /
    (1 + 0.025 * passage.rank)
  );
}

/** From 0 to 1, how plainly a sentence defines the thing asked about: "X is a …", "X refers to …", "… is called X". */
function defines({ terms }: Question, { form }: Sentence): number {
  const last = [...terms.keys()].at(-1);
  const opening = `^ (?:\\S+ ){0,${terms.size + 1}}${last} (?:\\S+ )?`;
  if (new RegExp(`${opening}(?:(?:is|are) (?:a|an|the|defin)|refer to|mean|denot|stand for) `).test(form))
    return 1;
  if (new RegExp(` (?:call|term|known as|defin) (?:\\S+ ){0,${terms.size}}${last} (?:$|as )`).test(form))
    return 0.9;
  return new RegExp(`${opening}(?:is|are|consist|describ|occur) (?!one of )`).test(form) ? 0.5 : 0;
}

/** A sentence with the one that it leans on, and for the best one, the sentence that carries it on. */
function withNeighbours(asked: Question, sentence: Sentence, best: boolean): Sentence[] {
  const before = sentence.passage.sentences[sentence.position - 1];
  const after = sentence.passage.sentences[sentence.position + 1];
  const group = before && before.fitness > 0.5 && leansBack(sentence.text) ? [before, sentence] : [sentence];
  if (!after || after.fitness <= 0.5) return group;
  if (best && asked.wanted.has("finding") && !offers(sentence.text, "finding")) {
    // The sentence that names a study is followed by what it found.
    const following = sentence.passage.sentences.slice(after.position, after.position + 2);
    return [...group, ...following.filter((one) => one.fitness > 0.5)];
  }
  const supplies = [...asked.wanted].some(
    (wanted) => offers(after.text, wanted) && !offers(sentence.text, wanted),
  );
  const adds = [...asked.terms].some(
    ([term, weight]) => weight > LIGHT && holds(after.terms, term) && !holds(sentence.terms, term),
  );
  const continues = sentence.text.endsWith(":") || (best && (leansBack(after.text) || supplies || adds));
  return continues ? [...group, after] : group;
}

function repeats(a: Sentence, b: Sentence): boolean {
  const [mine, theirs] = [termsOf(a.text), new Set(termsOf(b.text))];
  const shared = mine.filter((term) => theirs.has(term)).length;
  return a === b || shared > DUPLICATE * Math.max(mine.length, theirs.size) || shared >= 0.9 * theirs.size;
}
