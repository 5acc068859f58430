import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import type { LibraryView } from "./view.ts";

const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|\p{L}+|\p{N}+(?:\.\p{N}+)?/gu;
/** Two sentences that are less alike than this are not readings of one sentence. */
export const LEAST_LIKENESS = 0.4;

export function wordsIn(sentence: string): Set<string> {
  return new Set(sentence.normalize("NFKC").toLowerCase().match(WORD));
}

/** The share of their words that two sentences have in common. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

/**
 * Where the same sentences are in the copy that a reread has put in force, so that a new citation does not repeat a
 * misreading. It is the pointer itself if its copy is in force, or if none of them can be found again.
 */
export function inLatestReading({ main, state }: LibraryView, pointer: string): string[] {
  const { kind, id, span } = parsePointer(pointer);
  const latest = kind === "doc" ? main.latestCopy(id) : id;
  if (latest === id) return [pointer];
  if (!span) return [pointerTo("doc", latest)];
  const fresh = sentencesOf(state.texts.text(pointerTo("doc", latest))).map((one) => ({
    ...one,
    words: wordsIn(one.text),
  }));
  const found = sentencesOf(state.texts.text(pointer)).flatMap(({ text }) => {
    const words = wordsIn(text);
    const [best] = fresh
      .map((one) => ({ one, share: likeness(words, one.words) }))
      .filter(({ share }) => share >= LEAST_LIKENESS)
      .sort(
        (a, b) =>
          b.share - a.share || Math.abs(a.one.start - span.start) - Math.abs(b.one.start - span.start),
      );
    return best ? pointerTo("doc", latest, best.one) : [];
  });
  return found.length > 0 ? [...new Set(found)] : [pointer];
}
