import { align } from "../../../offline/alignment.ts";
import { reportsNullResult } from "../../../offline/direction.ts";
import { rolesSwapped } from "../../../offline/distortions.ts";
import { areOpposites, changeSizedBy, type Word } from "../../../offline/wording.ts";
import { type Assertion, contentOf, partedAt } from "./assertion.ts";
import { type Premise, takesASide } from "./premises.ts";

// What code can tell of a claim and a sentence in other words. A small model often overlooks these.

/** `unclear`: the sentence points both ways, or its sides may have changed places. `silent`: no word says. */
export type Stance = "agrees" | "opposes" | "unclear" | "silent";

const CONTRAST = /^(?:but|whereas|while|although|though|however|despite|except)$/;
const HEDGE = /\b(?:may|might|could|possibl[ey]|perhaps)\b/;
const ASSOCIATION = /\b(?:associat|correlat|linked|related to)/i;
const CAUSES = /\b(?:caus(?:es?|ed)|leads? to|led to)\b/i;
const UNIVERSAL = /^(?:all|every|only|always|entirely)$/;
/** A last part with no more content words than this, such as "but that may be chance", is about the one before it. */
const AFTERTHOUGHT = 4;
/** It tells what was asked, planned or expected, and not what was found. */
const NO_FINDING =
  /\b(?:whether|hypothes[ie]\w+|aim(?:s|ed)?|objectives?|purpose|sought|assum\w+|expected|would|will|if|unknown|unclear|sample size)\b|\bto (?:test|determine|assess|evaluate|investigate|examine)\b/i;

export function isFinding(claim: Assertion, { text }: Premise): boolean {
  return !NO_FINDING.test(text) || NO_FINDING.test(claim.text);
}

/** Whether the claim drops a hedge, makes a cause of an association, or says "all" or "only" where the sentence does not. */
export function isOverstated(claim: Assertion, { text, words }: Premise): boolean {
  const drops = (pattern: RegExp): boolean => pattern.test(text) && !pattern.test(claim.text);
  const isCausal =
    CAUSES.test(claim.text) || (claim.pivot?.kind === "direction" && /(?:ed|s)$/.test(claim.pivot.text));
  return (
    drops(HEDGE) ||
    (isCausal && drops(ASSOCIATION)) ||
    claim.words.some(({ key, text }) => UNIVERSAL.test(text) && !words.some((word) => word.key === key))
  );
}

/**
 * How a claim departs from a sentence that it nearly quotes: in a number, a negation or a direction, or only in other
 * words. Null if it is no near quotation.
 */
export function departure(claim: Assertion, { words }: Premise): "sense" | "wording" | null {
  const gaps = align(claim.words, words);
  const added = gaps.flatMap((gap) => gap.claim);
  if (added.length > claim.words.length / 4) return null;
  const dropped = gaps.slice(1, -1).flatMap(({ source }) => source.filter(({ kind }) => kind === "negation"));
  return [...added, ...dropped].every(({ kind }) => kind === "content" || kind === "grammar")
    ? "wording"
    : "sense";
}

function denies(word: Word): boolean {
  return word.kind !== "direction" && takesASide(word) && !/^(?:without|absence|lack|fail)/.test(word.text);
}

export function stanceOf(claim: Assertion, premise: Premise): Stance {
  const { pivot } = claim;
  const parts = partsOf(premise.words);
  const shared = (part: Word[]): number => contentOf(part).filter((key) => claim.object.includes(key)).length;
  const most = Math.max(...parts.map(shared));
  const part = parts.filter((one) => shared(one) === most).flat();
  const isNull = part.some(denies) || (parts.length === 1 && reportsNullResult(premise.whole));
  const moves = movesIn(part, claim);

  if (!pivot) {
    const isTurned = claim.words.some(
      (word) => !part.some(({ key }) => key === word.key) && part.some((other) => areOpposites(word, other)),
    );
    if (isTurned || isNull !== claim.words.some(denies)) return "opposes";
    return rolesSwapped(claim.words, part) ? "unclear" : "silent";
  }
  if (pivot.kind === "negation") return isNull ? "agrees" : moves.length > 0 ? "opposes" : "silent";
  if (isNull) return "opposes";
  const same = moves.some(({ key }) => key === pivot.key);
  const opposite = moves.some((word) => areOpposites(word, pivot));
  const sides = sidesOf(claim, part);
  if ((same && opposite) || sides === "unclear" || actsOnSubject(claim, part, moves)) return "unclear";
  if (sides === "swapped") return opposite ? "agrees" : "unclear";
  return same ? "agrees" : opposite ? "opposes" : "silent";
}

/** The words that say which way things went: those in a clause with the claim's object, if there are any. */
function movesIn(part: Word[], { words, pivot, object }: Assertion): Word[] {
  // "Pain reduction" and "high dose" name things in both.
  const names = words.filter((word) => word !== pivot).map(({ text }) => text);
  const directions = part.filter(
    ({ kind, text }) => kind === "direction" && !names.includes(text) && text !== "highly",
  );
  const moves = directions.filter(
    (word) => /scale[01]$/.test(word.key) && !directions.some((one) => one === changeSizedBy(word, part)),
  );
  const near = moves.filter((move) =>
    part.some(({ key, clause }) => clause === move.clause && object.includes(key)),
  );
  return near.length > 0 ? near : moves;
}

function partsOf(words: Word[]): Word[][] {
  const [first] = words;
  const conceded =
    first && CONTRAST.test(first.text) && first.text !== "however"
      ? words.filter(({ clause }) => clause === first.clause)
      : [];
  const parts = [conceded, words.slice(conceded.length)].flatMap((some) => partedAt(some, CONTRAST));
  const [before, last] = parts.slice(-2);
  if (before && last?.some(denies) && contentOf(last).length <= AFTERTHOUGHT)
    before.push(...(parts.pop() ?? []));
  return parts;
}

/** `swapped`: the sentence measures against the claim's subject what the claim measures it against. */
function sidesOf({ sides, words }: Assertion, part: Word[]): "kept" | "swapped" | "unclear" {
  const [own = -1, other = -1] = sides.map((keys) => part.findIndex(({ key }) => keys.includes(key)));
  const than = part.findIndex(({ text }) => /^(?:than|versus|vs)$/.test(text));
  if (than >= 0 && own > than) return other >= 0 && other < than ? "swapped" : "unclear";
  const opensAlike = part[0]?.key === words[0]?.key && part[other]?.clause === part[0]?.clause;
  const isFirst = other >= 0 && (own < 0 || other < own) && (than < 0 || other < than);
  return isFirst && !opensAlike ? "unclear" : "kept";
}

/** Whether the claim's object does to its subject what the claim says is done to it, or the subject is only the measure. */
function actsOnSubject(
  { subject, object, setting, words }: Assertion,
  part: Word[],
  [move]: Word[],
): boolean {
  const at = move ? part.indexOf(move) : -1;
  const has = (some: Word[], keys: string[]): boolean => some.some(({ key }) => keys.includes(key));
  const [before, after] = [part.slice(0, Math.max(0, at)), part.slice(at + 1)];
  if (has(before, subject)) return false;
  const next = after.filter(({ text }) => !/^(?:the|an?|of)$/.test(text)).slice(0, 1);
  return (has(before, object) && has(next, subject)) || (setting.length === 0 && rolesSwapped(words, part));
}
