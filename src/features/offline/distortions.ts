import { wordSet } from "../../kernel/search/stop-words.ts";
import type { Gap } from "./alignment.ts";
import { areOpposites, changeSizedBy, type Word } from "./wording.ts";

// The ways in which a claim can use a source's own words and still say something else.

export const DOUBTS = wordSet(
  "whether hypothesized hypothesised hypothesize hypothesis if myth false untrue",
);
const HEDGES = wordSet("may might could possibly perhaps");
const LONG_CUT = 3;
const SYMMETRIC =
  /^(?:(?:and|or|with|between|vs|versus)$|associat|correlat|relat|link|interact|bind|similar)/;

/** Whether one side is negated and the other not. A source's negation counts if it bears on a word of the claim. */
export function negationDiffers(source: Word[], gaps: Gap[]): boolean {
  const shared = new Set(gaps.map(({ next }) => next));
  const added = gaps.flatMap((gap) => gap.claim);
  const dropped = source.some((word, i) => {
    if (word.kind !== "negation" || shared.has(word)) return false;
    const rest = source.slice(i + 1).filter(({ clause }) => clause === word.clause);
    const content = rest.filter(({ kind }) => kind !== "grammar");
    // "No evidence that …" governs all that follows; "not" only the next few words.
    const scope = rest.slice(0, 6).some(({ text }) => text === "that") ? content : content.slice(0, 3);
    const midClaim = source.slice(0, i).some((other) => shared.has(other) && other.clause === word.clause);
    const cutOut = gaps.slice(1, -1).some((gap) => gap.source.length === 1 && gap.source[0] === word);
    return (
      cutOut ||
      scope.some((other) => shared.has(other)) ||
      (midClaim && added.some(({ key }) => key === scope[0]?.key))
    );
  });
  return dropped !== added.some(({ kind }) => kind === "negation");
}

/** Whether the claim borrows its "not" from a clause about something else. */
export function borrowsNegation(claim: Word[], source: Word[]): boolean {
  const clauseOf = (words: Word[], { clause }: Word): string[] =>
    words.filter((word) => word.clause === clause && word.kind === "content").map(({ key }) => key);
  const negations = (words: Word[]): Word[] => words.filter(({ kind }) => kind === "negation");
  return negations(claim).some((mine) => {
    const denied = clauseOf(claim, mine);
    const overlaps = negations(source).map((theirs) => {
      const other = clauseOf(source, theirs);
      return denied.filter((key) => other.includes(key)).length;
    });
    return Math.max(0, ...overlaps) < denied.length / 2;
  });
}

/** Whether the things on the two sides of a verb or a "than" have changed places, other than by a passive. */
export function rolesSwapped(claim: Word[], asWritten: Word[]): boolean {
  const source = inOrderOf(claim, asWritten);
  const shared = claim
    .map((word) => ({ word, mine: onlyPlace(claim, word), theirs: onlyPlace(source, word) }))
    .filter(({ mine, theirs }) => mine >= 0 && theirs >= 0);
  const things = shared.filter(({ word }) => word.kind === "content");
  const than = shared.find(({ word }) => word.text === "than");
  const crosses = (side: number): boolean =>
    things.some(
      ({ mine, theirs }) => than && side * (mine - than.mine) > 0 && side * (theirs - than.theirs) < 0,
    );
  if (crosses(1) && crosses(-1)) return true;

  return shared.some(({ word, mine, theirs }) => {
    const before = things.findLast((thing) => thing.mine < mine);
    const after = things.find((thing) => thing.mine > mine);
    if (!before || !after || !isDirected(word, claim[mine - 1])) return false;
    if (isPassive(claim, mine) !== isPassive(source, theirs)) {
      const hasAuxiliary = /^(?:is|are|was|were|be|been)$/;
      const turned = [claim[mine - 1], source[theirs - 1]].some((one) => hasAuxiliary.test(one?.text ?? ""));
      return turned && before.theirs < theirs && after.theirs > theirs;
    }
    const mutual = source.slice(after.theirs, before.theirs).some(({ key }) => SYMMETRIC.test(key));
    return before.theirs > theirs && after.theirs < theirs && (word.text === "than" || !mutual);
  });
}

/** Beside a claim that says "than", "Compared with tea, coffee …" is read as "coffee … than tea". */
function inOrderOf(claim: Word[], source: Word[]): Word[] {
  const isThan = ({ text }: Word): boolean => text === "than";
  const [than, first] = [claim.find(isThan), source[0]];
  if (!than || source.some(isThan) || !first || !/^(?:compared|relative)$/.test(first.text)) return source;
  const measure = source.filter(({ clause }) => clause === first.clause);
  return [...source.slice(measure.length), than, ...measure.slice(1)];
}

function onlyPlace(words: Word[], { key }: Word): number {
  const first = words.findIndex((word) => word.key === key);
  return first === words.findLastIndex((word) => word.key === key) ? first : -1;
}

function isDirected({ kind, key, text }: Word, previous: Word | undefined): boolean {
  const noun = /^(?:a|an|the|of)$/.test(previous?.text ?? "");
  return text === "than" || (!noun && (kind === "direction" || (kind === "content" && !SYMMETRIC.test(key))));
}

/** "Reduced by caffeine" is passive; "reduced by 10%" is not. */
function isPassive(words: Word[], i: number): boolean {
  return (
    /(?:ed|en)$/.test(words[i]?.text ?? "") && words[i + 1]?.text === "by" && words[i + 2]?.kind !== "number"
  );
}

/** Whether the claim states as fact what the source only asks, supposes or allows, or makes a cause of an association. */
export function overstates(claim: Word[], source: Word[], gaps: Gap[]): boolean {
  if (claim.some(({ text }) => DOUBTS.has(text) || HEDGES.has(text) || text === "can")) return false;
  const first = gaps.find(({ next }) => next && next.kind !== "grammar")?.next;
  const leading = source
    .slice(0, first ? source.indexOf(first) : 0)
    .filter(({ clause }) => clause === first?.clause);
  const hedged = gaps
    .slice(1, -1)
    .some((gap) => gap.source.length < 3 && gap.source.some(({ text }) => HEDGES.has(text)));
  const associates = (words: Word[]): boolean =>
    words.some(({ text }) => /^(?:associat|correlat)/.test(text));
  const causes = claim.some(
    ({ kind, text }) =>
      kind === "direction" && /(?:ed|[^s]s)$/.test(text) && !source.some((word) => word.text === text),
  );
  return (
    hedged ||
    (causes && associates(source) && !associates(claim)) ||
    leading.some(({ text }) => DOUBTS.has(text))
  );
}

/** Whether the claim gives a direction among several clauses, an opening "In …," apart. Once those are rearranged, wording cannot tell whose it is. */
export function mayTurn(claim: Word[]): boolean {
  const settings = Number(/^(?:in|among)$/.test(claim[0]?.text ?? ""));
  const clauses = new Set(claim.map(({ clause }) => clause)).size - settings;
  return clauses > 1 && claim.some(({ kind }) => kind === "direction");
}

/** Whether the claim takes its direction from the "greater" of "a greater loss", and leaves out the loss. */
export function takesSizeForDirection(claim: Word[], source: Word[]): boolean {
  return claim.some((word) => {
    const alike = source.filter(({ kind, key }) => kind === "direction" && key === word.key);
    const changes = alike.map((one) => changeSizedBy(one, source));
    return (
      alike.length > 0 && changes.every((change) => change && !claim.some(({ key }) => key === change.key))
    );
  });
}

/** Whether the claim draws on an "although …", which its sentence goes on to qualify. */
export function restsOnConcession(source: Word[], gaps: Gap[]): boolean {
  const conceded = source.filter(({ text }) => /^(?:al)?though$/.test(text)).map(({ clause }) => clause);
  return gaps.some(({ next }) => next?.kind === "content" && conceded.includes(next.clause));
}

/** Whether the claim joins the subject of one statement to the figure, direction or ending of another. */
export function splices(gaps: Gap[]): boolean {
  const shared = gaps.flatMap(({ next }) => next ?? []);
  return gaps.slice(1, -1).some(({ source, next }, i) => {
    const turn = source.findLastIndex(({ text }) => /^(?:whereas|while|but)$/.test(text));
    const direction = shared.slice(0, i + 1).findLast(({ kind }) => kind === "direction");
    const joined = source.some(({ text }) => text === "and");
    // The direction was of something else, which the claim cuts out. To shorten a list is no fault.
    const losesObject =
      direction !== undefined &&
      direction === shared.slice(0, i + 1).findLast(({ kind }) => kind !== "grammar") &&
      source.filter(({ kind }) => kind === "content").length >= LONG_CUT &&
      !joined;
    return (
      losesObject ||
      (turn >= 0 && source.slice(turn).some(({ kind }) => kind === "content")) ||
      (joined &&
        direction !== undefined &&
        next?.kind !== "direction" &&
        source.some((word) => areOpposites(word, direction))) ||
      (joined &&
        next?.kind === "number" &&
        source.some((word) => word.kind === "number" && word.clause === shared[i]?.clause))
    );
  });
}
