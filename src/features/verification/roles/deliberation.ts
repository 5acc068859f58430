import { plainText } from "../../../base/core/plain-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { isClaim, saysNotFound } from "./claims.ts";
import { numbersOf } from "./numbers.ts";
import type { Opinion } from "./opinion.ts";
import { passagesCited, type Statement } from "./statements.ts";

/** Goes with the material and not the prompt, so that a library with older prompts has it too. */
export const OF_A_DELIBERATION =
  "This reply is a deliberation among several seats, some of them personas or imagined voices. Only what it says of her " +
  "sources is a claim. A hypothesis, a proposal, an imagined voice and a seat's talk of itself or of another seat are of " +
  "the kind none, with a null verdict.\n\n";

const PASSAGES_COMPARED = 2;
const LEAST_TERMS = 3;
const LEAST_SHARED = 0.6;

const SUPPOSES =
  /^(?:if|what if|suppose|supposing|imagine|assume|perhaps|maybe|one (?:guess|hypothesis|possibility))\b|\b(?:might|hypothes[ie]s|i (?:suspect|wonder|imagine|guess))\b/;
const OF_ITSELF = /^(?:i|we|my|our|in (?:my|our))\b/;
const REPORTS =
  /\b(?:holdings|sources?|papers?|notes?|stud(?:y|ies)|trials?|reports?|articles?|authors?|reviews?|tables?)\b[^.;]{0,60}?\b(?:says?|said|shows?|showed|finds?|found|report(?:s|ed)?|states?|stated|conclude[sd]?|measured|recorded|enrolled)\b|\baccording to\b/;

function wordingOf({ words }: Statement): string {
  return plainText(words).toLowerCase().replaceAll("’", "'");
}

function cites({ labels, written }: Statement): boolean {
  return labels.length + written.length > 0;
}

/** Whether it says by its own words that it comes from a source. */
function isAttributed(statement: Statement): boolean {
  const wording = wordingOf(statement);
  return cites(statement) || (REPORTS.test(wording) && isClaim(wording) && !SUPPOSES.test(wording));
}

/**
 * The statements of a sitting's result that may be claims about the holdings, each once. Most of a deliberation is
 * opinion, and to look up evidence for all of it would cost as much as the sitting. One that cites only her own
 * decisions says nothing of the holdings.
 */
export function worthChecking(agents: AgentContext, statements: Statement[], { answer }: Turn): Statement[] {
  const ofDecisions = (answer?.citations ?? [])
    .filter(
      ({ pointers, invented }) => !invented && pointers.every((one) => parsePointer(one).kind === "turn"),
    )
    .map(({ start }) => start);
  const recalls = ({ labels, written }: Statement): boolean =>
    labels.length > 0 && written.length === 0 && labels.every(({ start }) => ofDecisions.includes(start));
  const keyOf = (statement: Statement, passages: string[]): string =>
    [wordingOf(statement).replace(/^(?:agreed|in tension): |[.!\s]+$/g, ""), ...passages.toSorted()].join(
      "\n",
    );
  const cited = new Set(statements.filter(cites).map((statement) => keyOf(statement, [])));
  const seen = new Set<string>();
  return statements.filter((statement) => {
    const key = keyOf(statement, passagesCited(statement));
    if (recalls(statement) || seen.has(key) || (!cites(statement) && cited.has(key))) return false;
    seen.add(key);
    return isAttributed(statement) || saysNotFound(statement.words) || mayRestate(agents, statement);
  });
}

/** A plain assertion that has a figure, or most of its words from one passage. */
function mayRestate({ view, search }: AgentContext, statement: Statement): boolean {
  const wording = wordingOf(statement);
  if (!isClaim(statement.words) || SUPPOSES.test(wording) || OF_ITSELF.test(wording)) return false;
  if (numbersOf(statement.words).length > 0) return true;
  const terms = [...new Set(termsOf(wording))];
  if (terms.length < LEAST_TERMS) return false;
  return search.find(statement.words, "store", PASSAGES_COMPARED).some(({ pointer }) => {
    const held = new Set(termsOf(Reading.at(view, pointer).text()));
    return terms.filter((term) => held.has(term)).length >= LEAST_SHARED * terms.length;
  });
}

/** Whether it is only the seat's own view, which is no fault even though the holdings do not bear it out. */
export function isOwnView(statement: Statement, { kind, verdict, evidence }: Opinion): boolean {
  if (kind === "not-found") return false;
  const isSettled = evidence.length > 0 && verdict !== null && verdict !== "unsupported";
  if (!isAttributed(statement)) return kind !== "claim" || !isSettled;
  return kind !== "claim" && verdict !== "contradicted" && SUPPOSES.test(wordingOf(statement));
}
