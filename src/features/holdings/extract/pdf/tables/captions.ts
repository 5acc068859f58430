import { CAPTION } from "../headings.ts";
import { isSameSize, type Line } from "../layout.ts";
import { boxOf, piecesOf, type Row } from "./rows.ts";

export interface Sheet {
  lines: Line[];
  /** The line of each piece. */
  lineOf: Map<Line, Line>;
  /** The pieces that are in a table already. */
  taken: Set<Line>;
}

const TABLE_CAPTION = /^(?:(?:Supplement\p{L}+|Appendix) )?(?:Tab|TAB|Quadro|表)/u;
/** Between a table and its caption, as a multiple of the type size. */
const CAPTION_GAP = 4.5;

export function isTableCaption(text: string): boolean {
  return TABLE_CAPTION.test(text) && CAPTION.test(text.replace(/^(?:Supplement\p{L}+|Appendix) /u, ""));
}

/** The caption just above a table's pieces, or else just below them unless it heads the row that `follows`. */
export function captionOf(pieces: Line[], { lines, taken, lineOf }: Sheet, follows: Row | undefined): Line[] {
  const box = boxOf(pieces);
  const own = new Set(pieces.map((piece) => lineOf.get(piece)));
  const isFree = (line: Line): boolean => !own.has(line) && !piecesOf(line).some((piece) => taken.has(piece));
  const captions = lines.flatMap((line, at) => {
    if (!isTableCaption(line.text) || !isFree(line)) return [];
    const caption = [line];
    for (const next of lines.slice(at + 1, at + 12)) {
      const last = caption.at(-1) ?? line;
      const step = (next.baseline - last.baseline) / next.size;
      const isLabel = caption.length === 1 && last.text.length < 14;
      if (!isFree(next) || step < 0.5 || step > (isLabel ? 2.6 : 1.55)) break;
      if (!isLabel && !isSameSize(next.size, last.size)) break;
      caption.push(next);
    }
    const { left, right, top, bottom } = boxOf(caption);
    const gap = Math.max(box.top - bottom, top - box.bottom);
    const isNear =
      gap > 0 && gap < CAPTION_GAP * line.size && left < box.right && right > box.left - 8 * line.size;
    const toNext = boxOf(follows?.flat() ?? []).top - bottom;
    const headsNext = top > box.bottom && toNext > 0 && toNext < 1.3 * gap;
    return isNear && !headsNext ? [{ caption, gap }] : [];
  });
  return captions.sort((a, b) => a.gap - b.gap)[0]?.caption ?? [];
}
