import { type Cite, type Inline, text } from "./paper.ts";

/** A citation that is a note to itself is a sentence, so her "see" becomes "See". */
export function asNote({ items }: Cite, formatted: string): string {
  return items[0]?.prefix ? formatted.replace(/^[a-z]/, (first) => first.toUpperCase()) : formatted;
}

/** The mark of a note follows the punctuation, with no space before it. */
export function withMarksPlaced(inlines: Inline[]): Inline[] {
  const placed = [...inlines];
  for (const [at, inline] of inlines.entries()) {
    if (inline.type !== "cite") continue;
    const [before, after] = [placed[at - 1], placed[at + 1]];
    if (before?.type !== "text") continue;
    const stop = after?.type === "text" ? (/^[.,;:]/.exec(after.value)?.[0] ?? "") : "";
    placed[at - 1] = text(before.value.trimEnd() + stop);
    if (after?.type === "text") placed[at + 1] = text(after.value.slice(stop.length));
  }
  return placed;
}
