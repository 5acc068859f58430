import { plainText } from "../../../../base/core/plain-text.ts";
import type { Shown } from "../../../../kernel/agents/numbering.ts";
import { longFormsIn, spelledOut, withoutAsides } from "../../../offline/abbreviations.ts";
import { type Word, wordsOf } from "../../../offline/wording.ts";
import { type Assertion, contentOf } from "./assertion.ts";

/** A source sentence that may bear on a claim. */
export interface Premise {
  n: number;
  title: string;
  /** As it stands. */
  whole: string;
  /** As a model reads it: with no brackets, and with abbreviations written out. */
  text: string;
  words: Word[];
  /** The share of these keys that it has. A rare one counts for more. */
  holds(keys: string[]): number;
  /** The same, for all that was found of its work. */
  workHolds(keys: string[]): number;
}

const FEWEST_WORDS = 5;
const MOST_WORDS = 120;

/** The sentences that have most of a claim's words, whichever way they point, the best first. */
export function premisesFor(claim: Assertion, asWritten: string, passages: Shown[]): Premise[] {
  const titles = [...new Set(passages.map(({ title }) => title))];
  const works = titles.map((title) => {
    const own = passages.flatMap((passage) => (passage.title === title ? passage.sentences : []));
    const sentences = [...new Map(own.map(({ n, text }) => [n, plainText(text)]))];
    const longForms = longFormsIn([asWritten, ...sentences.map(([, text]) => text)].join(" "));
    const read = sentences.map(([n, whole]) => {
      const text = spelledOut(withoutAsides(whole), longForms);
      const keys = new Set(contentOf(wordsOf(`${whole} ${text}`)));
      return { n, whole, text, words: wordsOf(text), keys };
    });
    return {
      title,
      read,
      keys: new Set([...contentOf(wordsOf(title)), ...read.flatMap(({ keys }) => [...keys])]),
    };
  });
  const all = works.flatMap(({ read }) => read);
  const wanted = contentOf(claim.words);
  const weights = new Map(
    wanted.map((key) => [
      key,
      Math.log(2 + all.length / (2 + all.filter(({ keys }) => keys.has(key)).length)),
    ]),
  );
  const weight = (keys: string[]): number => keys.reduce((sum, key) => sum + (weights.get(key) ?? 0), 0);
  const shareIn = (held: Set<string>) => (keys: string[]) =>
    keys.length === 0 ? 1 : weight(keys.filter((key) => held.has(key))) / weight(keys);
  const worth = ({ holds, workHolds, words }: Premise): number =>
    holds(wanted) +
    holds(claim.object) +
    workHolds(wanted) +
    (claim.pivot && words.some(takesASide) ? 0.5 : 0);
  return works
    .flatMap(({ title, read, keys: ofWork }) =>
      read.map(({ keys, ...one }) => ({ ...one, title, holds: shareIn(keys), workHolds: shareIn(ofWork) })),
    )
    .filter(
      ({ words, whole }) =>
        words.length >= FEWEST_WORDS && words.length <= MOST_WORDS && !whole.endsWith("?"),
    )
    .map((premise) => ({ premise, worth: worth(premise) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ premise }) => premise);
}

export function takesASide({ kind, text }: Word): boolean {
  return (
    kind === "direction" || kind === "negation" || /^(?:similar|comparable|unchanged|unaffected)/.test(text)
  );
}
