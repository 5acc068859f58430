import { grouped, type Line } from "../layout.ts";

/** The lines of one cell, top to bottom. */
export type Cell = [Line, ...Line[]];
/** Cells side by side. What stands alone, such as a paragraph, is a row of one cell. */
export type Row = [Cell, ...Cell[]];

export interface Box {
  left: number;
  right: number;
  /** The first and last baselines. */
  top: number;
  bottom: number;
}

/** From one baseline to the next within a cell, at most, as a multiple of the size. */
const CELL_LEADING = 1.65;
const MAX_CELL_LINES = 40;
const SENTENCE_END = /\p{Ll}{4}[.?!;]$/u;

export function boxOf(lines: Line[]): Box {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { left, right, baseline } of lines) {
    box.left = Math.min(box.left, left);
    box.right = Math.max(box.right, right);
    box.top = Math.min(box.top, baseline);
    box.bottom = Math.max(box.bottom, baseline);
  }
  return box;
}

/** A line's parts between wide gaps. Justified text has wide gaps too, but they are all alike, and between words. */
export function piecesOf(line: Line): Line[] {
  const pieces = line.pieces ?? [line];
  const gaps = pieces.slice(1).map((piece, at) => (piece.left - (pieces[at]?.right ?? 0)) / line.size);
  const isEven = gaps.every((gap) => Math.abs(gap - (gaps[0] ?? 0)) < 0.03 && gap < 3);
  const words = pieces.filter(({ text }) => /^\P{L}?\p{Ll}{2}\S*$/u.test(text)).length;
  const isBetweenSentences = gaps.every((gap, at) => gap < 1.5 && SENTENCE_END.test(pieces[at]?.text ?? ""));
  return isBetweenSentences || (gaps.length > 1 && isEven && words >= pieces.length / 2) ? [line] : pieces;
}

/** Programs draw a table a row at a time, and most finish one cell before the next, so the order shows the rows. */
export function rowsOf(pieces: Line[]): Row[] {
  const rows: Row[] = [];
  for (const piece of pieces) {
    const row = rows.at(-1);
    const cell = row?.at(-1);
    if (row && cell && isUnder(piece, row, cell)) cell.push(piece);
    else if (row && cell && isBeside(piece, row, cell)) row.push([piece]);
    else rows.push([[piece]]);
  }
  return rows.flatMap(withoutLead);
}

/** For a table that is drawn in some other order, each baseline is a row. */
export function rowsByBaseline(pieces: Line[]): Row[] {
  const levels = grouped(
    pieces.toSorted((a, b) => a.baseline - b.baseline),
    (piece, [first]) => piece.baseline - first.baseline < 0.3 * piece.size,
  );
  return levels.flatMap((level): Row[] => {
    const [first, ...others] = level.sort((a, b) => a.left - b.left).map((piece): Cell => [piece]);
    return first ? [[first, ...others]] : [];
  });
}

function isUnder(piece: Line, row: Row, cell: Cell): boolean {
  const last = cell.at(-1) ?? cell[0];
  const step = (piece.baseline - last.baseline) / Math.max(piece.size, last.size);
  const { left, right } = boxOf(cell.slice(-MAX_CELL_LINES));
  const before = row.at(-2);
  // A long word in the cell before may reach over this one.
  const isFlush = cell.length === 1 && Math.abs(piece.left - left) < 0.1 && /^\(\P{L}+$/u.test(piece.text);
  if (before && !isFlush && piece.left < boxOf(before.slice(-MAX_CELL_LINES)).right) return false;
  return step > 0.5 && step < CELL_LEADING && piece.left < right && piece.right > left;
}

function isBeside(piece: Line, row: Row, cell: Cell): boolean {
  const last = cell.at(-1) ?? cell[0];
  const { top, bottom } = boxOf(row.flatMap((other) => [other[0], other.at(-1) ?? other[0]]));
  // Cells may be set in the middle of their row, or of several, and a narrow one can be very tall.
  const isNarrow = piece.text.length < 25 && last.text.length < 25;
  const [above, below] = [(isNarrow ? 20 : 5) * piece.size, (row.length > 1 ? 3 : 0.8) * piece.size];
  return piece.left > last.right && piece.baseline > top - above && piece.baseline < bottom + below;
}

/** What stands just above a row's first cell, such as a caption or a subheading, is at first taken for part of it. */
function withoutLead(row: Row): Row[] {
  const [first, ...others] = row;
  if (others.length === 0 || first.length === 1) return [row];
  const { top, bottom } = boxOf(others.flat());
  const { size, baseline: end } = first.at(-1) ?? first[0];
  const tops = others.map(([line]) => line.baseline);
  const isTopAligned = tops.every((other) => other - top < 0.3 * size);
  const level = first.findIndex(({ baseline }) => Math.abs(baseline - top) < 0.2 * size);
  const centred = first.findIndex(({ baseline }) => Math.abs(baseline + end - top - bottom) < 0.5 * size);
  const inside = first.findIndex(({ baseline }) => baseline > top - 0.3 * size);
  const isCentred = centred >= 0 && (level < 0 || !isTopAligned || opensCell(first, centred, level));
  let start = isCentred ? centred : inside;
  // In a row that is aligned at its foot, the first cell may rise above the others.
  while (start > 0 && /^[\p{Ll}(]/u.test(first[start]?.text ?? "") && isWrapped(first, start, others))
    start--;
  const [lead, ...above] = first.slice(0, Math.max(start, 0));
  const [own, ...below] = first.slice(start);
  return lead && own ? [[[lead, ...above]], [[own, ...below], ...others]] : [row];
}

/** Whether the cell starts at `centred`, though a later line of it is level with the top of its neighbours. */
function opensCell(cell: Cell, centred: number, level: number): boolean {
  const step = (at: number): number =>
    (cell[at]?.baseline ?? Infinity) - (cell[at - 1]?.baseline ?? -Infinity);
  const isSpaced = step(centred) > step(level) + 1 && step(centred) < Infinity;
  const isEven = Math.abs(step(level) - step(level + 1)) < 1;
  return isEven && (isSpaced || centred === 0 || /^[\p{Ll}(]/u.test(cell[level]?.text ?? ""));
}

function isWrapped(cell: Cell, at: number, others: Cell[]): boolean {
  const [above, line] = [cell[at - 1], cell[at]];
  if (!above || !line || above.right > boxOf(others.flat()).left) return false;
  const isFootAligned = others.every((other) => Math.abs(boxOf(other).bottom - boxOf(cell).bottom) < 1);
  return isFootAligned && others.some((other) => other.length > 1) && line.left < above.left + 1;
}

/** The line of each piece, in the order drawn. */
export function linesByPiece(lines: Line[]): Map<Line, Line> {
  return new Map(lines.flatMap((line) => piecesOf(line).map((piece) => [piece, line] as const)));
}
