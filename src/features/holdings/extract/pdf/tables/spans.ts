import { type Line, textOf } from "../layout.ts";
import { type Box, boxOf } from "./rows.ts";

const VALUE = /^[^\p{L}]+$|^[^\p{L}]*\d/u;

/** A figure that is centred across columns belongs to no one of them. It goes in the first, and says so. */
export function withSpansMarked(cells: Line[][][]): Line[][][] {
  const filled = (row: Line[][]): number => row.slice(1).filter((cell) => cell.length > 0).length;
  const full = cells.filter((row) => filled(row) === row.length - 1);
  const columns = full[0]?.map((_, at) => boxOf(full.flatMap((row) => row[at] ?? [])));
  if (!columns) return cells;
  const body = cells.findIndex((row) => row.slice(1).some((cell) => VALUE.test(textOf(cell))));
  return cells.map((row, place) => {
    if (place < Math.max(body, 1)) return row;
    const marked = [...row];
    row.forEach((cell, at) => {
      const last = cell.at(-1);
      if (at === 0 || !last || !VALUE.test(textOf(cell))) return;
      const [from, to] = spanOf(marked, at, columns, last.size);
      if (from === to) {
        if (full.length > cells.length / 2 && isAmidEmpty(row, at, columns, last.size))
          marked[at] = [...cell, { ...last, text: "[may span the empty columns beside it]" }];
        return;
      }
      const mark = `[spans this column and the next${to - from > 1 ? ` ${to - from}` : ""}]`;
      marked[at] = [];
      marked[from] = [...cell, { ...last, text: mark }];
    });
    return marked;
  });
}

/** A figure in the middle of three columns stands where the middle one's own would. Only its empty neighbours tell. */
function isAmidEmpty(row: Line[][], at: number, columns: Box[], size: number): boolean {
  if (at < 2 || row[at - 1]?.length !== 0 || row[at + 1]?.length !== 0) return false;
  const { left, right } = boxOf(row[at] ?? []);
  const ends = (columns[at - 1]?.left ?? 0) + (columns[at + 1]?.right ?? 0);
  return Math.abs(ends - left - right) / 2 < 0.6 * size;
}

/** The first and last of the columns across which a cell is centred. All but its own are empty. */
function spanOf(row: Line[][], at: number, columns: Box[], size: number): [number, number] {
  const [box, own] = [boxOf(row[at] ?? []), columns[at]];
  const offCentre = (from: number, to: number): number =>
    Math.abs((columns[from]?.left ?? 0) + (columns[to]?.right ?? 0) - box.left - box.right) / 2;
  const isOwn =
    !own ||
    (box.left > own.left - 1 && box.right < own.right + 1) ||
    Math.min(Math.abs(box.left - own.left), Math.abs(box.right - own.right), offCentre(at, at)) < 1;
  let [best, least]: [[number, number], number] = [[at, at], Math.min(1.5 * size, offCentre(at, at) / 2)];
  if (isOwn) return best;
  const isFree = (place: number): boolean => place === at || (place > 0 && row[place]?.length === 0);
  for (let from = at; isFree(from); from--) {
    for (let to = at; isFree(to); to++) {
      if (offCentre(from, to) < least) [best, least] = [[from, to], offCentre(from, to) - size / 2];
    }
  }
  return best;
}
