import { z } from "zod";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { wordCount } from "../engine/said.ts";

/** Fewer words than this have no cadence to speak of. */
const LEAST_WORDS = 50;
const ITEM = /^[ \t]*(?:[-*+•]|\(?\d{1,2}[.)])[ \t]+/gm;
const ORDINAL = /^(?:First|Second|Third|Fourth|Fifth)(?:ly)?[,:]/;

/** Counts, so that several sittings can be added together. `items` are list items and sentences that begin "First,", "Second,". */
export const Cadence = z.object({ words: z.int(), sentences: z.int(), items: z.int() });
export type Cadence = z.infer<typeof Cadence>;

/** Null when there is too little to measure. */
export function cadenceOf(speeches: string[]): Cadence | null {
  const text = speeches.join("\n\n");
  const sentences = sentencesOf(text.replace(ITEM, "\n")).map((sentence) => sentence.text);
  const words = wordCount(sentences.join("\n"));
  const items = (text.match(ITEM)?.length ?? 0) + sentences.filter((one) => ORDINAL.test(one)).length;
  if (words < LEAST_WORDS) return null;
  return { words, sentences: sentences.length, items: Math.min(items, sentences.length) };
}

export function pooled(cadences: Cadence[]): Cadence | null {
  const sum = (key: keyof Cadence): number => cadences.reduce((total, cadence) => total + cadence[key], 0);
  return cadences.length > 0
    ? { words: sum("words"), sentences: sum("sentences"), items: sum("items") }
    : null;
}

/**
 * With no earlier cadence to go by, the broad mind has drifted when it is less than `gap` slower than the narrow one.
 * With one, it must itself have moved by `gap`, and over half the way: the other's slowing down is no drift of its own.
 */
export function hasDrifted(
  { broad, narrow, usual }: { broad: Cadence; narrow: Cadence; usual: Cadence | null },
  gap: number,
): boolean {
  const ahead = pace(narrow) - pace(broad);
  if (!usual) return ahead < gap;
  const moved = pace(broad) - pace(usual);
  return moved >= gap && moved > ahead;
}

export function describeCadence({ words, sentences, items }: Cadence): string {
  return `${(words / sentences).toFixed(1)} words a sentence with ${Math.round((100 * items) / sentences)}% of them list items`;
}

/** Higher is brisker. Halving the length of sentences adds 0.69, and making every one a list item adds 1. */
function pace({ words, sentences, items }: Cadence): number {
  return items / sentences - Math.log(words / sentences);
}
