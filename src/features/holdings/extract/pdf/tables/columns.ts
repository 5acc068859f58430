import { grouped, type Line, type Table, textOf } from "../layout.ts";
import { boxOf, type Cell, type Row } from "./rows.ts";

export interface Span {
  left: number;
  right: number;
}

export type Grid = Omit<Table, "caption">;

const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;
/** A space between two figures, and not within one such as "12 (4.5)" or "3 ± 1". */
const BETWEEN_FIGURES = /(?<=[\d)\]%*]) (?=[-−–+<>]?\.?\d)(?![^([]*[)\]])/;

/** Two figures printed with no space between them. */
const RUN_TOGETHER = /\d\.\d{4,}\.\d|\b0\.\d{2,}\.\d/;

export function isFigure(lines: Line[]): boolean {
  return FIGURE.test(textOf(lines));
}

function overlaps(a: Span, b: Span): boolean {
  return a.left < b.right && b.left < a.right;
}

function middleOf({ left, right }: Span): number {
  return (left + right) / 2;
}

/** Joins what a wide space parted within a cell: a range such as "5.0 - 8.5", or words where other rows have no gap. */
export function withCellsWhole(rows: Row[]): Row[] {
  const boxes = rows.filter((row) => row.length > 1).map((row) => row.map(boxOf));
  const ranges = rangesIn(rows);
  const isOne = (row: Row, at: number): boolean => {
    const gapBefore = (place: number): number =>
      (boxOf(row[place] ?? []).left - boxOf(row[place - 1] ?? []).right) / row[0][0].size;
    const isLink = (place: number): boolean =>
      /^[-–±]$/.test(textOf(row[place] ?? [])) &&
      [place - 1, place + 1].every((side) => isFigure(row[side] ?? [])) &&
      Math.max(gapBefore(place), gapBefore(place + 1)) <
        (ranges.has(`${row.length} ${place}`) ? Infinity : 1.1);
    if (isLink(at) || isLink(at - 1)) return true;
    if (gapBefore(at) > 1.1 || isFigure(row[at] ?? [])) return false;
    const [from, to] = [boxOf(row[at - 1] ?? []).right, boxOf(row[at] ?? []).left];
    const across = boxes.filter((other) => other.some(({ left, right }) => left < from && right > to));
    return across.length > boxes.length / 2;
  };
  return rows.map((row) => {
    const groups = grouped(row, (cell) => isOne(row, row.indexOf(cell)));
    // No group is empty, and no cell.
    return groups.map((cells) => cells.flat()) as Row;
  });
}

/** Some tables give a range's dash a column of its own, with no heading. Each is named by row length and place. */
function rangesIn(rows: Row[]): Set<string> {
  const numberIn = (cell: Line[] = []): number =>
    Number(textOf(cell).replace(",", ".").replace("−", "-") || NaN);
  const verdicts = new Map<string, boolean[]>();
  for (const row of rows) {
    row.forEach((cell, at) => {
      const isRange = /^[-–]$/.test(textOf(cell)) && numberIn(row[at - 1]) <= numberIn(row[at + 1]);
      verdicts.set(`${row.length} ${at}`, [...(verdicts.get(`${row.length} ${at}`) ?? []), isRange]);
    });
  }
  return new Set([...verdicts].filter(([, all]) => all.length > 2 && all.every(Boolean)).map(([key]) => key));
}

/** The fullest rows show the columns. Other cells widen them, or add one that those rows leave empty. */
export function columnsOf(rows: Row[]): Span[] {
  const most = Math.max(...rows.map((row) => row.length));
  const fullest = rows.filter((row) => row.length === most);
  const stacked = Array.from({ length: most }, (_, at) => boxOf(fullest.flatMap((row) => row[at] ?? [])));
  const isClear = stacked.every((column, at) => column.left > (stacked[at - 1]?.right ?? -Infinity));
  const columns: Span[] = isClear ? stacked : [];
  // Headings above the first full row may lie over the gap between the columns that they span.
  const firstFull = isClear ? rows.findIndex((row) => row.length >= most - 1 && row.length > 1) : 0;
  const boxes = rows
    .slice(Math.min(firstFull, 2))
    .filter((row) => row.length > 1)
    .flatMap((row) => row.map(boxOf))
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const box of boxes) {
    const [column, ...more] = columns.filter((other) => overlaps(other, box));
    if (!column) columns.push(box);
    else if (more.length === 0) {
      column.left = Math.min(column.left, box.left);
      column.right = Math.max(column.right, box.right);
    }
  }
  return withoutStrays(
    columns.sort((a, b) => a.left - b.left),
    rows,
  );
}

/** A heading set to the left of its figures, or a figure that spans two columns, makes no column of its own. */
function withoutStrays(columns: Span[], rows: Row[]): Span[] {
  const boxes = rows.map((row) => row.map(boxOf));
  const areOne = (a: Span, b: Span): boolean => {
    const pairs = boxes.map((row) => [a, b].map((column) => row.find((box) => overlaps(box, column))));
    if (pairs.some(([one, other]) => one && other && one !== other)) return false;
    const uses = [0, 1].map((side) => pairs.filter((pair) => pair[side]).length);
    return Math.min(...uses) <= 2 || pairs.some(([one, other]) => one && one === other);
  };
  const kept: Span[] = [];
  for (const column of columns) {
    const last = kept.at(-1);
    if (last && areOne(last, column)) last.right = column.right;
    else kept.push({ ...column });
  }
  return kept;
}

export function gridOf(rows: Row[], columns: Span[]): Grid {
  let doubtful = 0;
  const firstFigures = rows.findIndex((row) => row.slice(1).some(isFigure));
  const cells = rows.map((row, place) => {
    const placed: Line[][] = columns.map(() => []);
    const isHead = place < Math.min(firstFigures, 3) && row.length < columns.length;
    const whole = { left: columns[0]?.left ?? 0, right: columns.at(-1)?.right ?? 0 };
    const isCentred = Math.abs(middleOf(boxOf(row[0])) - middleOf(whole)) < 2 * row[0][0].size;
    // A subheading across the table belongs to no column of figures.
    if (
      row.length === 1 &&
      place > firstFigures &&
      firstFigures >= 0 &&
      isCentred &&
      /^\p{Lu}\p{L}{2}/u.test(row[0][0].text)
    )
      return [row[0], ...placed.slice(1)];
    let [free, isDoubtful] = [0, false];
    row.forEach((cell, at) => {
      const box = boxOf(cell);
      const under = columns.flatMap((column, index) => (overlaps(column, box) ? [index] : []));
      const parts = under.length > 1 && isFigure(cell) ? textOf(cell).split(BETWEEN_FIGURES) : [];
      const own = Math.min(Math.max(under[0] ?? nearest(columns, box), free), columns.length - 1);
      const first = isHead ? spanStart(cell, row[at + 1], columns, free, own) : own;
      if (parts.length > 1 && parts.length === under.length && first === under[0]) {
        for (const [index, text] of parts.entries()) placed[first + index]?.push({ ...cell[0], text });
        free = first + parts.length;
        return;
      }
      isDoubtful ||=
        RUN_TOGETHER.test(textOf(cell)) ||
        parts.length > 1 ||
        (!isHead && under.length > 0 && !under.includes(first));
      placed[first]?.push(...cell);
      free = Math.max(first, isHead ? 2 * own - first - 1 : 0) + 1;
    });
    if (isDoubtful) doubtful++;
    return placed;
  });
  return { cells, doubtful };
}

function nearest(columns: Span[], box: Span): number {
  const distances = columns.map((column) => Math.max(column.left - box.right, box.left - column.right));
  return distances.indexOf(Math.min(...distances));
}

/** The first of the columns over which a heading is centred. */
function spanStart(cell: Cell, next: Cell | undefined, columns: Span[], free: number, own: number): number {
  const box = boxOf(cell);
  const limit = next ? boxOf(next).left : Infinity;
  if (own === 0 || Math.abs((columns[own]?.left ?? 0) - box.left) < 1) return own;
  // The first column names the rows, and is under no such heading.
  for (let first = Math.max(free, 1); first < own; first++) {
    const left = columns[first]?.left ?? 0;
    const isCentred = ({ right }: Span): boolean =>
      right < limit && Math.abs(middleOf({ left, right }) - middleOf(box)) < 1.2 * cell[0].size;
    if (columns.slice(own).some(isCentred)) return first;
  }
  return own;
}
