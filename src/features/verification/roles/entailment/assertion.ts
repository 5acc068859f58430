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
  /** Its object, parted at each "and". */
  conjuncts: string[][];
  /** The same claim with its pivot turned round. */
  reversal: string | undefined;
}

const AUXILIARY = /^(?:is|are|was|were|be|been|do|does|did|has|have|had|can|could|may|might|will|also|both)$/;
const COMPARATIVE = /^(?:more|less|better|worse|\w+er)$/;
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
        (key in OTHER_END && (FINITE.test(word) || COMPARATIVE.test(word)))),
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
  return {
    text,
    words,
    pivot,
    // A verb stands before "no", as in "showed no effect".
    subject: contentOf(before.slice(opening.length, pivot?.text === "no" ? -1 : undefined)),
    object: contentOf(words.slice(at)),
    setting: contentOf(opening),
    conjuncts: partedAt(words.slice(at), /^and$/).map(contentOf),
    reversal: pivot && reversed(text, pivot, before.filter((one) => one.text === pivot.text).length),
  };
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
