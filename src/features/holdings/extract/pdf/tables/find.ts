import { type Block, type Line, type Page, type Table, textOf } from "../layout.ts";
import { captionOf, isTableCaption, type Sheet } from "./captions.ts";
import { columnsOf, type Grid, gridOf, isFigure, withCellsWhole } from "./columns.ts";
import { endOf, isCells, isSpanningHead, isWide, RUNS_ON } from "./extent.ts";
import { boxOf, type Cell, linesByPiece, piecesOf, type Row, rowsByBaseline, rowsOf } from "./rows.ts";
import { withSpansMarked } from "./spans.ts";

/** A page's tables, and the lines that are in none. */
export interface Divided {
  tables: Block[];
  lines: Line[];
}

/** What ended the page before: a table that may go on, or the caption of one that is yet to begin. */
type Open = Table | "caption";

/** Takes the tables out of each page's upright and sideways text. */
export function tablesOn(pages: Page[]): [Divided, Divided][] {
  let open: Open | undefined;
  return pages.map((page) => {
    const upright = divided(page.lines, open);
    const last = upright.tables.at(-1);
    const below = upright.lines.filter(({ baseline }) => baseline > (last?.bottom ?? 0));
    const isAnnounced = below.slice(-3).some(({ text }) => isTableCaption(text));
    open = isAnnounced ? "caption" : below.length < 2 ? last?.table : undefined;
    return [upright, divided(page.sideways, undefined)];
  });
}

function divided(lines: Line[], open: Open | undefined): Divided {
  const lineOf = linesByPiece(lines);
  const drawn = rowsOf([...lineOf.keys()]);
  const taken = new Set<Line>();
  const sheet = { lines, lineOf, taken, open };
  const tables = tablesAmong(drawn, sheet, () => true);
  const loose = drawn
    .flat()
    .filter((cell) => !isWide(cell) || (cell.length === 1 && cell[0].text.length < 45))
    .flat()
    .filter((piece) => !taken.has(piece) && !isTableCaption(lineOf.get(piece)?.text ?? ""));
  tables.push(...tablesAmong(rowsByBaseline(loose), sheet, isOfFigures));
  const rest = lines.flatMap((line) => {
    const pieces = piecesOf(line);
    return pieces.some((piece) => taken.has(piece)) ? pieces.filter((piece) => !taken.has(piece)) : [line];
  });
  return { tables: tables.sort((a, b) => a.top - b.top), lines: rest };
}

/** Named rows of figures, with few gaps. With only their places to go by, nothing else is safely a table. */
function isOfFigures({ cells }: Grid): boolean {
  const named = cells.filter(([name = []]) => /\p{L}{2}/u.test(textOf(name)));
  const figures = named.flatMap((row) => row.slice(1)).filter(isFigure);
  const room = cells.flat().length - cells.length;
  return named.length > 2 && cells.every((row) => row.length > 2) && figures.length >= 0.5 * room;
}

function tablesAmong(
  rows: Row[],
  sheet: Sheet & { open: Open | undefined },
  accepts: (grid: Grid) => boolean,
): Block[] {
  const { lines, taken, open } = sheet;
  const tables: Block[] = [];
  for (let from = 0; from < rows.length; from++) {
    if (!isCells(rows[from])) continue;
    const to = endOf(rows, from);
    const own = rows.slice(isSpanningHead(rows[from - 1], rows[from]) ? from - 1 : from, to);
    const pieces = own.flat(2);
    const { top } = boxOf(pieces);
    const caption = captionOf(pieces, sheet, rows.slice(to, to + 4).find(isCells));
    const before = lines.filter(({ baseline, size }) => baseline < top - size).length < 3 ? open : undefined;
    const earlier = before === "caption" ? undefined : before;
    const grid = tableOf(withCellsWhole(own), caption.length > 0 || before === "caption", earlier);
    from = to - 1;
    if (!grid || !accepts(grid)) continue;
    const held = [...caption, ...pieces];
    for (const line of [...caption.flatMap(piecesOf), ...pieces]) taken.add(line);
    const box = boxOf(held);
    const marked = withSpansMarked(grid.cells);
    const cells = caption.length === 0 && earlier ? continued(marked, earlier) : marked;
    const table = { ...grid, cells, caption };
    tables.push({ ...box, top: box.top - 0.7 * (held[0]?.size ?? 0), lines: held, table });
  }
  return tables;
}

function tableOf(rows: Row[], hasCaption: boolean, earlier: Table | undefined): Grid | undefined {
  const columns = columnsOf(rows);
  if (columns.length < 2) return undefined;
  const full = rows.filter((row) => row.length > 1);
  if (isOutOfOrder(full)) return undefined;
  const grid = gridOf(rows, columns);
  const goesOn = earlier?.cells[0]?.length === columns.length && (columns.length > 2 || full.length > 1);
  const isTable = goesOn || (hasCaption ? full.length > 1 || columns.length > 2 : isPlainlyTable(full, grid));
  const values = full.flat();
  const runsOn = (cell: Cell): boolean => /^\p{Ll}\S* \S+ \S+ /u.test(textOf(cell));
  const isRunningText =
    full.filter((row) => row.every(runsOn)).length > 0.3 * full.length ||
    (!hasCaption && !goesOn && values.filter(isWide).length > 0.7 * values.length);
  return isTable && !isRunningText ? { ...grid, cells: withWrapsJoined(grid.cells, rows) } : undefined;
}

/** Rows that do not go down the page, or a lone row with a column of names, were drawn in some other order. */
function isOutOfOrder(rows: Row[]): boolean {
  const tops = rows.map((row) => boxOf(row.slice(1).flat()).top);
  const level = tops.filter((top, at) => top < (tops[at - 1] ?? -Infinity) + 1).length;
  const names = rows[0]?.[0].filter(({ text }) => !RUNS_ON.test(text)) ?? [];
  return rows.length === 1 ? names.length > 2 : level >= (rows.length - 1) / 2;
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
      return (
        /^\(/.test(line.text) || (RUNS_ON.test(line.text) && !RUNS_ON.test(above?.[at]?.[0]?.text ?? ""))
      );
    };
    if (above && row.some((cell) => cell.length === 0) && row.every(isWrap))
      for (const [at, cell] of row.entries()) above[at]?.push(...cell);
    else joined.push(row);
  }
  return isByLine ? joined : cells;
}

/**
 * A table that goes on without its headings gets them again, so that no row of figures is taken for them.
 * The rest of a row that the page break cut moves back to `earlier`.
 */
function continued(cells: Line[][][], earlier: Table): Line[][][] {
  const [head, last] = [earlier.cells[0], earlier.cells.at(-1)];
  if (!head || !last || head.length !== cells[0]?.length) return cells;
  const start = cells.findIndex((row, at) => textOf(row.flat()) !== textOf(earlier.cells[at]?.flat() ?? []));
  const first = cells[start] ?? [];
  const runsOn = (row: Line[][]): boolean => RUNS_ON.test(row[0]?.[0]?.text ?? "");
  const isRest =
    runsOn(first) &&
    !earlier.cells.some(runsOn) &&
    first.some((cell, at) => cell.length === 0 && (last[at]?.length ?? 0) > 0) &&
    first.every((cell, at) => cell.length === 0 || (last[at]?.length ?? 0) > 0);
  if (isRest) for (const [at, cell] of first.entries()) last[at]?.push(...cell);
  const rows = cells.filter((row) => !isRest || row !== first);
  return start === 0 ? [head, ...rows] : rows;
}
