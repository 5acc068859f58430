import { CAPTION } from "../headings.ts";
import { type Block, isSameSize, type Line, type Page, type Table, textOf } from "../layout.ts";
import { columnsOf, type Grid, gridOf, isFigure } from "./columns.ts";
import { boxOf, type Cell, piecesOf, type Row, rowsOf } from "./rows.ts";

/** A page's tables, and the lines that are in none. */
export interface Divided {
  tables: Block[];
  lines: Line[];
}

const TABLE_CAPTION = /^(?:(?:Supplement\p{L}+|Appendix) )?(?:Tab|TAB|Quadro|表)/u;
const MARKER = /^(?:[•▪■●◦‣○□*†‡–-]|\[\d+\]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|[⁰¹²³⁴-⁹]+)$/iu;
const RUNS_ON = /^[\p{Ll}(]/u;
/** Between rows, and between a table and its caption, as multiples of the type size. */
const [ROW_GAP, CAPTION_GAP] = [3.6, 4.5];
const MAX_COLUMNS = 60;

export function isTableCaption(text: string): boolean {
  return TABLE_CAPTION.test(text) && CAPTION.test(text.replace(/^(?:Supplement\p{L}+|Appendix) /u, ""));
}

/** Takes the tables out of each page's upright and sideways text. */
export function tablesOn(pages: Page[]): [Divided, Divided][] {
  let open: Table | undefined;
  return pages.map((page) => {
    const upright = divided(page.lines, open);
    const last = upright.tables.at(-1);
    const below = upright.lines.filter(({ baseline }) => baseline > (last?.bottom ?? 0));
    open = below.length < 2 ? last?.table : undefined;
    return [upright, divided(page.sideways, undefined)];
  });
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

function linesByPiece(lines: Line[]): Map<Line, Line> {
  return new Map(lines.flatMap((line) => piecesOf(line).map((piece) => [piece, line] as const)));
}

/** `open` is the table that ended the page before, and may go on here. */
function divided(lines: Line[], open: Table | undefined): Divided {
  const lineOf = linesByPiece(lines);
  const rows = rowsOf([...lineOf.keys()]);
  const taken = new Set<Line>();
  const tables: Block[] = [];
  for (let from = 0; from < rows.length; from++) {
    if (!isCells(rows[from])) continue;
    const to = endOf(rows, from);
    const own = rows.slice(from, to);
    const pieces = own.flat(2);
    const { top } = boxOf(pieces);
    const caption = captionOf(pieces, lines, taken, lineOf, rows.slice(to, to + 4).find(isCells));
    const earlier = lines.filter(({ baseline, size }) => baseline < top - size).length < 3 ? open : undefined;
    const grid = tableOf(own, caption.length > 0, earlier);
    from = to - 1;
    if (!grid) continue;
    const held = [...caption, ...pieces];
    for (const line of [...caption.flatMap(piecesOf), ...pieces]) taken.add(line);
    const box = boxOf(held);
    const cells = caption.length === 0 && earlier ? withHead(grid.cells, earlier) : grid.cells;
    const table = { ...grid, cells, caption };
    tables.push({ ...box, top: box.top - 0.7 * (held[0]?.size ?? 0), lines: held, table });
  }
  const rest = lines.flatMap((line) => {
    const pieces = piecesOf(line);
    return pieces.some((piece) => taken.has(piece)) ? pieces.filter((piece) => !taken.has(piece)) : [line];
  });
  return { tables, lines: rest };
}

/** Not a paragraph, a caption, an item of a list, or two columns of prose. */
function isCells(row: Row | undefined): boolean {
  if (!row || row.length < 2 || row.length > MAX_COLUMNS) return false;
  const [first] = row;
  if (CAPTION.test(textOf(row.map(([line]) => line))) && /^\S+ ?\S*$/.test(first[0].text)) return false;
  if (row.length === 2 && MARKER.test(textOf(first))) return false;
  return !row.some((cell) => cell.length > 8 && isWide(cell));
}

function isWide(cell: Cell): boolean {
  return textOf(cell).length > 32 * cell.length;
}

/** Where the rows that start at `from` end. A few subheadings may stand between two of them. */
function endOf(rows: Row[], from: number): number {
  let to = from + 1;
  let box = boxOf(rows[from]?.flat() ?? []);
  let { top, bottom } = box;
  for (let at = to; at < Math.min(rows.length, to + 4); at++) {
    const lines = rows[at]?.flat() ?? [];
    const [own, size] = [boxOf(lines), lines[0]?.size ?? 0];
    const isNext = own.bottom > top - size && own.top - bottom < ROW_GAP * size;
    if (!isNext || own.left > box.right || lines.some(({ text }) => isTableCaption(text))) break;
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
  return right - left > 0.6 * width && (lines.length > 2 || /[.:]$/.test(textOf(lines)) || right - left > 1.05 * width);
}

function tableOf(rows: Row[], hasCaption: boolean, earlier: Table | undefined): Grid | undefined {
  const columns = columnsOf(rows);
  if (columns.length < 2) return undefined;
  const full = rows.filter((row) => row.length > 1);
  const grid = gridOf(rows, columns);
  const goesOn = earlier?.cells[0]?.length === columns.length && columns.length > 2;
  const isTable = goesOn || (hasCaption ? full.length > 1 || columns.length > 2 : isPlainlyTable(full, grid));
  const values = full.flat();
  const isRunningText = values.filter((cell) => isWide(cell)).length > 0.7 * values.length && !hasCaption;
  return isTable && !isRunningText ? { ...grid, cells: withWrapsJoined(grid.cells, rows) } : undefined;
}

/** With no caption, it must not be a list of authors or of contents, a formula or the labels of a chart. */
function isPlainlyTable(rows: Row[], { cells, doubtful }: Grid): boolean {
  const width = cells[0]?.length ?? 0;
  const values = rows.flatMap((row) => row.slice(1));
  const texts = rows.flat().map(textOf);
  const share = (pattern: RegExp): number => texts.filter((text) => pattern.test(text)).length / texts.length;
  const figures = values.filter((cell) => /^[^\p{L}]*\d/u.test(cell[0].text)).length / values.length;
  const ends = rows.map((row) => Number(textOf(row.at(-1) ?? [])));
  const isContents =
    width <= 3 &&
    ends.every((end, at) => Number.isInteger(end) && end >= (ends[at - 1] ?? 0)) &&
    figures < 0.6 + Number(width === 2);
  if (isContents || share(/@|\. ?\. ?\. ?\./) > 0.1 || share(/[=∈→⇒⇔∑∫]/) > 0.25 || share(/\p{L}{2}/u) < 0.05)
    return false;
  if (doubtful > rows.length / 4 || texts.length < 0.6 * width * rows.length) return false;
  if (width === 2) return rows.length >= 3 && values.filter(isFigure).length >= 0.6 * values.length;
  if (figures >= 0.4) return rows.length >= (width > 3 ? 2 : 3);
  return rows.length >= 4 && rows.filter((row) => row.length === width).length >= 0.8 * rows.length;
}

/** Where a table is drawn a line at a time, the rest of a cell comes as a row of its own. */
function withWrapsJoined(cells: Line[][][], rows: Row[]): Line[][][] {
  const isByLine = rows.every((row) => row.slice(1).every((cell) => cell.length === 1));
  const joined: Line[][][] = [];
  for (const row of isByLine ? cells : []) {
    const above = joined.at(-1);
    const isWrap = (cell: Line[], at: number): boolean => {
      const [line, last] = [cell[0], above?.[at]?.at(-1)];
      if (!line) return true;
      if (!last || line.baseline - last.baseline > 1.4 * line.size) return false;
      return /^\(/.test(line.text) || (RUNS_ON.test(line.text) && !RUNS_ON.test(above?.[at]?.[0]?.text ?? ""));
    };
    if (above && row.some((cell) => cell.length === 0) && row.every(isWrap))
      for (const [at, cell] of row.entries()) above[at]?.push(...cell);
    else joined.push(row);
  }
  return isByLine ? joined : cells;
}

/** A table that goes on without its headings gets them again, so that no row of figures is taken for them. */
function withHead(cells: Line[][][], earlier: Table): Line[][][] {
  const [[head], [first]] = [earlier.cells, cells];
  if (!head || !first || head.length !== first.length) return cells;
  return textOf(head.flat()) === textOf(first.flat()) ? cells : [head, ...cells];
}

/** The caption just above a table's pieces, or else just below them unless it heads the row that `follows`. */
function captionOf(pieces: Line[], lines: Line[], taken: Set<Line>, lineOf: Map<Line, Line>, follows: Row | undefined): Line[] {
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
    const isNear = gap > 0 && gap < CAPTION_GAP * line.size && left < box.right && right > box.left - 8 * line.size;
    const toNext = boxOf(follows?.flat() ?? []).top - bottom;
    const headsNext = top > box.bottom && toNext > 0 && toNext < 1.3 * gap;
    return isNear && !headsNext ? [{ caption, gap }] : [];
  });
  return captions.sort((a, b) => a.gap - b.gap)[0]?.caption ?? [];
}
