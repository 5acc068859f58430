import { termsOf } from "../../kernel/search/terms.ts";
import { isDefinition, placeWeight, score, summaryScore, weigh } from "./answer-scores.ts";
import { average, holds, type Placed, presence, type Sentence, sentencesShown } from "./answer-sentences.ts";
import { COMMON_WEIGHT, type Question, readQuestion } from "./question.ts";
import { offers, refersBack } from "./sentence-quality.ts";

const MOST_SENTENCES = 5;
const MOST_LEADS = 3;
/** The share of the question that a sentence, with its passage and title, must cover to bear on it. */
const ON_TOPIC = 0.6;
/** How near the best sentence another must score to be shown with it. */
const RUNNER_UP = 0.7;
const RUNNER_UP_IN_A_SUMMARY = 0.63;
const DUPLICATE = 0.6;

/**
 * The numbers of the sentences that best answer a question, in the order to show them; none when nothing bears on it.
 * With `ofOneWork`, the passages are from a work that was asked for by name, so the question needs no topic.
 */
export function chooseSentences(question: string, passages: Placed[], ofOneWork = false): number[] {
  const asked = readQuestion(question);
  const sentences = sentencesShown(asked, passages);
  if (!ofOneWork && isPassingMention(asked, sentences)) return [];
  const whole = ofOneWork && [...asked.terms.values()].every((weight) => weight === COMMON_WEIGHT);
  const weights = weigh(asked, sentences);
  const ranked = sentences
    .filter(({ passage }) => passage.division !== "apparatus" || !asked.wanted.has("finding"))
    .filter(
      (sentence) =>
        (sentence.fitness > 0 || isDefinition(asked, sentence)) &&
        (whole || bearsOn(asked, sentence, ofOneWork)),
    )
    .map((sentence) => ({
      sentence,
      score:
        (whole ? summaryScore(asked, sentence) : score(asked, weights, sentence)) *
        placeWeight(asked, sentence),
    }))
    .sort((a, b) => b.score - a.score);

  const leastScore = (whole ? RUNNER_UP_IN_A_SUMMARY : RUNNER_UP) * (ranked[0]?.score ?? 0);
  const chosen: Sentence[] = [];
  let leads = 0;
  for (const { sentence, score } of ranked) {
    if (leads === MOST_LEADS || score < leastScore) break;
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

/** A question that hangs on one word is not answered by a text that merely happens to use it. */
function isPassingMention({ terms, wanted }: Question, sentences: Sentence[]): boolean {
  const [topic, ...more] = [...terms.keys()].filter((term) => terms.get(term) !== COMMON_WEIGHT);
  if (!topic || more.length > 0 || terms.size === 1 || wanted.size > 0) return false;
  return sentences.filter((one) => holds(one.terms, topic) || one.passage.title.has(topic)).length < 3;
}

function bearsOn(
  { terms, pairs, wanted, measure, listed }: Question,
  sentence: Sentence,
  ofOneWork: boolean,
): boolean {
  const topical = [...terms].filter(([, weight]) => weight > COMMON_WEIGHT).map(([term]) => term);
  const found = topical.filter((term) => presence(sentence, term, 1, 1, 1) > 0).length;
  if (ofOneWork && found * 2 >= topical.length && topical.some((term) => holds(sentence.terms, term)))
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

/** A sentence with the one that it leans on, and for the best one, the sentence that carries it on. */
function withNeighbours(asked: Question, sentence: Sentence, best: boolean): Sentence[] {
  const before = sentence.passage.sentences[sentence.position - 1];
  const after = sentence.passage.sentences[sentence.position + 1];
  const group = before && before.fitness > 0.5 && refersBack(sentence.text) ? [before, sentence] : [sentence];
  const items = sentence.passage.sentences.slice(sentence.position + 1, sentence.position + MOST_SENTENCES);
  const end = items.findIndex(({ text }) => !/^\((?:[ivx]+|[a-z]|\d)\) /.test(text));
  if (best && after && end !== 0 && !sentence.text.endsWith("."))
    return [sentence, ...items.slice(0, end < 0 ? undefined : end)];
  if (!after || after.fitness <= 0.5) return group;
  if (
    best &&
    asked.wanted.has("finding") &&
    !offers(sentence.text, "finding") &&
    sentence.passage.division !== "abstract"
  ) {
    // The sentence that names a study is followed by what it found.
    const following = sentence.passage.sentences.slice(after.position, after.position + 2);
    return [...group, ...following.filter((one) => one.fitness > 0.5)];
  }
  const supplies = [...asked.wanted].some(
    (wanted) => offers(after.text, wanted) && !offers(sentence.text, wanted),
  );
  const adds = [...asked.terms].some(
    ([term, weight]) => weight > COMMON_WEIGHT && holds(after.terms, term) && !holds(sentence.terms, term),
  );
  const continues = sentence.text.endsWith(":") || (best && (refersBack(after.text) || supplies || adds));
  return continues ? [...group, after] : group;
}

function repeats(a: Sentence, b: Sentence): boolean {
  const [mine, theirs] = [termsOf(a.text), new Set(termsOf(b.text))];
  const shared = mine.filter((term) => theirs.has(term)).length;
  return a === b || shared > DUPLICATE * Math.max(mine.length, theirs.size) || shared >= 0.9 * theirs.size;
}
