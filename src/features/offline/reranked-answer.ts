import { readsIt } from "../../base/local-models/language.ts";
import type { Reranker } from "../../base/local-models/models.ts";
import { byRules, type Scored } from "./answer-scores.ts";
import { type Placed, sentencesShown } from "./answer-sentences.ts";
import { bestOf, chooseSentences, hasTopic } from "./extractive-answer.ts";
import { readQuestion } from "./question.ts";

/** The reranker reads this many of the rules' best sentences, and all of the first passage, whose words may be others. */
const JUDGED = 16;
/** This many of the best are read again after their work's title, which a sentence seldom repeats. */
const WITH_TITLE = 3;
/** In log odds. With no sentence as good as `answers` nothing is found, and one below `bears` is never shown. */
const ODDS = { answers: -0.5, bears: -9 };
/** What a unit of log odds adds to the logarithm of a score. The reranker likes an aim as well as a result, so it is small. */
const SAY = 0.06;
const RUNNER_UP = 0.3;

/**
 * As `chooseSentences`, with the reranker to order the sentences and to judge whether any answers. Null where it cannot
 * judge: in a language that it does not read, or for a question that names no topic.
 */
export async function rerankSentences(
  reranker: Reranker,
  question: string,
  passages: Placed[],
  ofOneWork = false,
): Promise<number[] | null> {
  const asked = readQuestion(question);
  if (!hasTopic(asked) || !readsIt(reranker, asked.text)) return null;
  const listed = byRules(asked, sentencesShown(asked, passages), false).filter(
    ({ sentence }, i) => i < JUDGED || sentence.passage.rank === 0,
  );
  const readable = listed.filter(({ sentence }) => readsIt(reranker, sentence.text));
  if (!readable[0] || readable[0] !== listed[0]) return null;

  const odds = await reranker.score(
    asked.text,
    readable.map(({ sentence }) => sentence.text),
  );
  const judged = readable
    .map(({ sentence, score }, i) => ({
      sentence,
      odds: odds[i] ?? 0,
      score: score * Math.exp(SAY * (odds[i] ?? 0)),
    }))
    .sort((a, b) => b.score - a.score);
  const likeliest = judged.reduce((best, one) => (one.odds > best.odds ? one : best));
  if (likeliest.odds >= ODDS.answers) {
    // It is why there is an answer, so it is shown, however few of the question's words it has.
    const [first, ...rest] = judged.filter((one) => one.odds >= ODDS.bears);
    const others = rest.filter((one) => one !== likeliest);
    return bestOf(first ? [first, { ...likeliest, score: first.score }, ...others] : [], RUNNER_UP);
  }
  // Without the work's name, what is left of the question may be too little for the reranker.
  if (ofOneWork && chooseSentences(question, passages, true).length > 0) return null;
  const titled = await reranker.score(asked.text, judged.slice(0, WITH_TITLE).map(withTitle));
  return Math.max(...titled) >= ODDS.answers ? bestOf(judged, RUNNER_UP) : [];
}

function withTitle({ sentence }: Scored): string {
  return `${sentence.passage.work}. ${sentence.text}`;
}
