import { termsOf } from "../../kernel/search/terms.ts";
import { byRules, type Scored } from "./answer-scores.ts";
import { average, type Placed, presence, type Sentence, sentencesShown } from "./answer-sentences.ts";
import { COMMON_WEIGHT, type Question, readQuestion } from "./question.ts";
import { offers, refersBack } from "./sentence-quality.ts";

/** No sentence is added that would bring the quotations over this. */
const MOST_CHARACTERS = 1400;
const MOST_ITEMS = 5;
/** The share of the question that a sentence, with its passage and title, must cover to bear on it. */
const ON_TOPIC = 0.6;
/** How near the best sentence another must score to be shown with it. */
const RUNNER_UP = 0.45;
/** A figure, a list or a definition is given once, and what merely mentions it adds nothing. */
const RUNNER_UP_TO_A_SORT = 0.75;
const RUNNER_UP_IN_A_SUMMARY = 0.63;
const DUPLICATE = 0.8;

/**
 * The numbers of the sentences that best answer a question, in the order to show them; none when nothing bears on it.
 * With `ofOneWork`, the passages are from a work that was asked for by name, so the question needs no topic.
 */
export function chooseSentences(question: string, passages: Placed[], ofOneWork = false): number[] {
  const asked = readQuestion(question);
  const sentences = sentencesShown(asked, passages);
  if (ofOneWork && !hasTopic(asked)) return bestOf(byRules(asked, sentences, true), RUNNER_UP_IN_A_SUMMARY);
  if (!ofOneWork && isPassingMention(asked, sentences)) return [];
  const ranked = byRules(asked, sentences, false);
  return bestOf(
    ranked.filter(({ sentence }) => bearsOn(asked, sentence, ofOneWork)),
    asked.wanted.size > 0 && !asked.wanted.has("method") ? RUNNER_UP_TO_A_SORT : RUNNER_UP,
  );
}

export function hasTopic({ terms }: Question): boolean {
  return [...terms.values()].some((weight) => weight > COMMON_WEIGHT);
}

/** The first of `ranked`, and as many as fit of those that score at least a `share` of what it does. */
export function bestOf(ranked: Scored[], share: number): number[] {
  const chosen: Sentence[] = [];
  for (const { sentence, score } of ranked) {
    if (score < share * (ranked[0]?.score ?? 0)) break;
    const isNew = (one: Sentence): boolean => !chosen.some((other) => repeats(other, one));
    if (!isNew(sentence)) continue;
    const group = withNeighbours(sentence, chosen.length === 0).filter(isNew);
    const length = [...chosen, ...group].reduce((sum, { text }) => sum + text.length, 0);
    if (chosen.length === 0 || length <= MOST_CHARACTERS) chosen.push(...group);
    else break;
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

/** A question that hangs on one word is not answered by a text that merely happens to use it. */
function isPassingMention({ terms, wanted }: Question, sentences: Sentence[]): boolean {
  const [topic, ...more] = [...terms.keys()].filter((term) => terms.get(term) !== COMMON_WEIGHT);
  if (!topic || more.length > 0 || terms.size === 1 || wanted.size > 0) return false;
  return sentences.filter((one) => one.terms.has(topic) || one.passage.title.has(topic)).length < 3;
}

function bearsOn(
  { terms, pairs, wanted, measure, listed }: Question,
  sentence: Sentence,
  ofOneWork: boolean,
): boolean {
  const topical = [...terms].filter(([, weight]) => weight > COMMON_WEIGHT).map(([term]) => term);
  const found = topical.filter((term) => presence(sentence, term, 1, 1, 1) > 0).length;
  if (ofOneWork && found * 2 >= topical.length && topical.some((term) => sentence.terms.has(term)))
    return true;
  if (found < Math.min(2, topical.length) || topical.length === 0) return false;
  // The value of some other thing is worse than no answer.
  if (measure && topical.length <= 3 && found < topical.length) return false;
  const kinds = termsOf(listed.join(" "));
  const lacking = topical.filter((term) => !kinds.includes(term) && presence(sentence, term, 1, 1, 1) === 0);
  if (listed.length > 0 && topical.length <= 3 && lacking.length > 0) return false;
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

/** A sentence with the one that it leans on, and for the best one, what carries it on. */
function withNeighbours(sentence: Sentence, best: boolean): Sentence[] {
  const { passage, position, text } = sentence;
  const [before, after] = [passage.sentences[position - 1], passage.sentences[position + 1]];
  const group = before && before.fitness > 0.5 && refersBack(text) ? [before, sentence] : [sentence];
  const items = passage.sentences.slice(position + 1, position + MOST_ITEMS);
  const end = items.findIndex((item) => !/^\((?:[ivx]+|[a-z]|\d)\) /.test(item.text));
  if (best && after && end !== 0 && !text.endsWith("."))
    return [sentence, ...items.slice(0, end < 0 ? undefined : end)];
  const continues = after && after.fitness > 0.5 && (text.endsWith(":") || (best && refersBack(after.text)));
  return continues ? [...group, after] : group;
}

function repeats(a: Sentence, b: Sentence): boolean {
  const [mine, theirs] = [termsOf(a.text), new Set(termsOf(b.text))];
  const shared = mine.filter((term) => theirs.has(term)).length;
  return a === b || shared > DUPLICATE * Math.max(mine.length, theirs.size) || shared >= 0.9 * theirs.size;
}
