import { plainText } from "../../../../base/core/plain-text.ts";
import { withoutAsides } from "../../../offline/abbreviations.ts";
import { type Word, wordsOf } from "../../../offline/wording.ts";

/** A claim, parted at the word that says which way things went. */
export interface Assertion {
  text: string;
  words: Word[];
  /** A verb or comparative of direction, or a negation. Many claims have none. */
  pivot: Word | undefined;
  /** The keys of its content words: in the pivot's clause before it, after it, and in earlier clauses. */
  subject: string[];
  object: string[];
  setting: string[];
  /** The keys, numbers too, that only its subject has, and those that only its setting has. */
  sides: [string[], string[]];
  /** Its object, parted at each "and". */
  conjuncts: string[][];
  /** The same claim with its pivot turned round. */
  reversal: string | undefined;
}

const AUXILIARY = /^(?:is|are|was|were|be|been|do|does|did|has|have|had|can|could|may|might|will|also|both)$/;
const COMPARATIVE = /^(?:more|less|better|worse|\w+er)$/;
const ADVERB = /(?:nt|al|ed|at|ar|ht|ng|rp|id)ly$/;
const FINITE = /^(?:\w+ed|\w+(?<!s|ion|ment)s|rose|fell)$/;
/** For each end of a scale: the stem of a verb, and a comparative, at its other end. */
const OTHER_END: Record<string, [string, string]> = {
  "+scale0": ["reduc", "lower"],
  "-scale0": ["rais", "higher"],
  "+scale1": ["damag", "worse"],
  "-scale1": ["improv", "better"],
};

export function contentOf(words: Word[]): string[] {
  return [...new Set(words.filter(({ kind }) => kind === "content").map(({ key }) => key))];
}

export function partedAt(words: Word[], joint: RegExp): Word[][] {
  const parts: Word[][] = [[]];
  for (const word of words) {
    if (joint.test(word.text)) parts.push([]);
    else parts.at(-1)?.push(word);
  }
  return parts.filter((part) => part.length > 0);
}

export function assertionOf(claim: string): Assertion {
  const text = withoutAsides(plainText(claim));
  const words = wordsOf(text);
  const turns = words.filter(
    ({ key, text: word }, at) =>
      at > 0 &&
      (/^(?:not?|never|cannot)$/.test(word) ||
        (key in OTHER_END &&
          (FINITE.test(word) || COMPARATIVE.test(word) || isPluralVerb(word, words[at - 1])))),
  );
  // What opens a clause, or follows a preposition, describes a thing: "in raised beds".
  const isPredicate = (word: Word): boolean => {
    const before = words[words.indexOf(word) - 1];
    return before?.clause === word.clause && (before.kind !== "grammar" || AUXILIARY.test(before.text));
  };
  const pivot = turns.find(isPredicate) ?? turns[0];
  const at = pivot ? words.indexOf(pivot) : 0;
  const before = words.slice(0, at);
  const opening = before.some(({ clause }) => clause > 0) ? before.filter(({ clause }) => clause === 0) : [];
  // A verb stands before "no", as in "showed no effect".
  const subject = before
    .slice(opening.length, pivot?.text === "no" ? -1 : undefined)
    .filter((word) => word !== before.at(-1) || !ADVERB.test(word.text));
  // What "no effect on yield" is about is yield.
  const lead =
    pivot?.text === "no" ? words.slice(at, at + 4).findIndex(({ text }) => /^(?:on|in|to)$/.test(text)) : 0;
  const object = words.slice(at + Math.max(0, lead));
  const only = (some: Word[]): string[] =>
    some
      .filter(({ kind }) => kind === "content" || kind === "number")
      .map(({ key }) => key)
      .filter((key) => words.every((word) => word.key !== key || some.includes(word)));
  return {
    text,
    words,
    pivot,
    subject: contentOf(subject),
    sides: [only(subject), only(opening)],
    object: contentOf(object),
    setting: contentOf(opening),
    conjuncts: partedAt(object, /^and$/).map(contentOf),
    reversal: pivot && reversed(text, pivot, before.filter((one) => one.text === pivot.text).length),
  };
}

/** As in "beans raise". */
function isPluralVerb(word: string, before: Word | undefined): boolean {
  return before?.kind === "content" && /[^s]s$/.test(before.text) && !/(?:ing|ion|ment|est)$/.test(word);
}

function reversed(claim: string, { key, text }: Word, earlier: number): string {
  const [verb, comparative] = OTHER_END[key] ?? [];
  const fixed: Record<string, string> = { more: "less", less: "more", cannot: "can", no: "a" };
  const other =
    fixed[text] ??
    (!verb ? "" : COMPARATIVE.test(text) ? comparative : verb + (/s$/.test(text) ? "es" : "ed"));
  let seen = 0;
  return claim
    .replace(new RegExp(`\\b${text}\\b`, "gi"), (word) => (seen++ === earlier ? (other ?? "") : word))
    .replace(/ {2,}/g, " ");
}
