import type { Nodes } from "mdast";
import type { Excerpt } from "./span.ts";

/** A range of a JavaScript string, in UTF-16 units. Its field names keep it from passing for a `Span`. */
export interface Range {
  from: number;
  to: number;
}

/** The excerpts at `ranges`, which are in order and do not overlap. */
export function excerptsAt(text: string, ranges: Range[]): Excerpt[] {
  let at = 0;
  let end = 0;
  return ranges.map(({ from, to }) => {
    const inside = text.slice(from, to);
    const start = end + Buffer.byteLength(text.slice(at, from));
    end = start + Buffer.byteLength(inside);
    at = to;
    return { start, end, text: inside };
  });
}

/** The range without the white space at its ends. */
export function trimmed(text: string, { from, to }: Range): Range {
  const rest = text.slice(from, to).trimStart();
  const start = to - rest.length;
  return { from: start, to: start + rest.trimEnd().length };
}

/** Where a match lies in the text that was searched from `offset` on. */
export function rangeOf(match: RegExpExecArray, offset = 0): Range {
  return { from: offset + match.index, to: offset + match.index + match[0].length };
}

/** Where a node of parsed Markdown lies in its source, if that begins at `offset`. */
export function rangeOfNode({ position }: Nodes, offset = 0): Range {
  return { from: offset + (position?.start.offset ?? 0), to: offset + (position?.end.offset ?? 0) };
}

/** Puts `text` in the place of a range. */
export interface Edit extends Range {
  text: string;
}

/** Makes the edits in order of position, insertions first. Of edits that overlap, only the first is made. */
export function edited(source: string, edits: Edit[]): string {
  const isInsertion = ({ from, to }: Edit): number => Number(from === to);
  const ordered = edits.toSorted((a, b) => a.from - b.from || isInsertion(b) - isInsertion(a));
  let [result, at] = ["", 0];
  for (const { from, to, text } of ordered) {
    if (from < at) continue;
    result += source.slice(at, from) + text;
    at = to;
  }
  return result + source.slice(at);
}
