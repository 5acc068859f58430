import { CAPTION } from "../headings.ts";
import { type Line, textOf } from "../layout.ts";
import { isTableCaption } from "./captions.ts";
import { isFigure } from "./columns.ts";
import { boxOf, type Cell, linesByPiece, type Row, rowsOf } from "./rows.ts";

const MARKER = /^(?:[•▪■●◦‣○□*†‡–-]|\[\d+\]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|[⁰¹²³⁴-⁹]+)$/iu;
/** A note under a table. */
const NOTE = /^[*†‡§\p{Lm}] ?\p{Lu}.{30}/u;
export const RUNS_ON = /^[\p{Ll}(]/u;
/** Between rows, as a multiple of the type size. */
const ROW_GAP = 3.6;
const MAX_COLUMNS = 60;

/** Not a paragraph, a caption, an item of a list, or two columns of prose. */
export function isCells(row: Row | undefined): boolean {
  if (!row || row.length < 2 || row.length > MAX_COLUMNS) return false;
  const [first] = row;
  if (CAPTION.test(textOf(row.map(([line]) => line)))) return false;
  if (row.flat().some(({ text }) => text.length > 20 && isTableCaption(text)) || isOfColumns(row))
    return false;
  if (row.every(isWide) && row.some((cell) => RUNS_ON.test(cell[0].text) && !/^\(/.test(cell[0].text)))
    return false;
  if (row.length === 2 && MARKER.test(textOf(first))) return false;
  return !row.some((cell) => cell.length > 8 && isWide(cell));
}

/** Whole columns, drawn one after another, look like one row of very tall cells. */
function isOfColumns([first, ...others]: Row): boolean {
  const isFigures = (cell: Cell): boolean =>
    cell.filter(({ text }) => /^[-−<>]?\d[\d.,]*\d/.test(text)).length > 1;
  const names = first.filter(({ text }) => !RUNS_ON.test(text));
  return (
    names.length > 2 && others.some((cell) => cell.length > 2 && isFigures(cell) && isFigure(cell.slice(1)))
  );
}

/** One heading over several columns, alone on its row. */
export function isSpanningHead(row: Row | undefined, next: Row | undefined): boolean {
  if (!row || !next || row.length > 1 || row[0].length > 1 || CAPTION.test(row[0][0].text)) return false;
  const [[line]] = row;
  const { top, right } = boxOf(next.flat());
  const isAbove = top > line.baseline && top - line.baseline < 2 * line.size;
  return (
    isAbove &&
    line.left > boxOf(next[0]).right &&
    line.right < right + line.size &&
    /^[^\p{Ll}].*[^.]$/u.test(line.text)
  );
}

export function isWide(cell: Cell): boolean {
  return textOf(cell).length > 32 * cell.length;
}

/** Where the rows that start at `from` end. A few subheadings may stand between two of them. */
export function endOf(rows: Row[], from: number): number {
  let to = from + 1;
  let box = boxOf(rows[from]?.flat() ?? []);
  let { top, bottom } = box;
  for (let at = to; at < Math.min(rows.length, to + 4); at++) {
    const lines = rows[at]?.flat() ?? [];
    const [own, size] = [boxOf(lines), lines[0]?.size ?? 0];
    const isNext = own.bottom > top - size && own.top - bottom < ROW_GAP * size;
    if (!isNext || own.left > box.right || lines.some(({ text }) => isTableCaption(text))) break;
    if (NOTE.test(lines[0]?.text ?? "")) break;
    if (isCells(rows[at])) {
      if (own.right < box.left) break;
      to = at + 1;
      box = { ...box, left: Math.min(box.left, own.left), right: Math.max(box.right, own.right) };
    } else if (CAPTION.test(textOf(lines)) || isProse(lines, box.right - box.left)) break;
    [top, bottom] = [own.top, own.bottom];
  }
  return to;
}

function isProse(lines: Line[], width: number): boolean {
  const { left, right } = boxOf(lines);
  return (
    right - left > 0.6 * width &&
    (lines.length > 2 || /[.:]$/.test(textOf(lines)) || right - left > 1.05 * width)
  );
}

/** The lines that are plainly in a table's rows. They are no running head, even if each page repeats them. */
export function linesInRows(lines: Line[]): Set<Line> {
  const lineOf = linesByPiece(lines);
  const rows = rowsOf([...lineOf.keys()]);
  const held: Row[] = [];
  for (let from = 0; from < rows.length; from++) {
    if (!isCells(rows[from])) continue;
    const own = rows.slice(from, endOf(rows, from));
    from += own.length - 1;
    const boxes = own.map((row) => boxOf(row.flat()));
    const isClose = (at: number, size: number): boolean =>
      (boxes[at + 1]?.top ?? Infinity) - (boxes[at]?.bottom ?? -Infinity) < 2.4 * size;
    const full = own.filter(
      (row, at) =>
        row.length > 2 && (row.length > 4 || isClose(at - 1, row[0][0].size) || isClose(at, row[0][0].size)),
    );
    if (full.length > 2 || full.flat().length > 8) held.push(...full);
  }
  return new Set(held.flat(2).flatMap((piece) => lineOf.get(piece) ?? []));
}
