import type { PictureData } from "./picture-data.ts";
import type { Point } from "./places.ts";

const CELLS_COMPARED = 6;

/**
 * Gives each concept a cell of a grid to itself, so that no name covers another. The busiest is in the middle, and each
 * takes the free cell nearest to those that it is joined to. It is quick at any size, and the same at each visit.
 */
export function spread({ concepts, edges }: PictureData, cell: Point): Map<number, Point> {
  const neighbours = concepts.map(() => new Set<number>());
  for (const { from, to } of edges) {
    neighbours[from]?.add(to);
    neighbours[to]?.add(from);
  }
  // There are more steps than concepts, so one always leads to a free cell.
  const reach = Math.ceil(Math.sqrt(concepts.length) / 2) + 1;
  const line = Array.from({ length: 2 * reach + 1 }, (_, place) => place - reach);
  const steps = line.flatMap((y) => line.map((x) => ({ x, y })));
  // An edge that runs sideways has more room than one that runs through a name.
  const round = steps.toSorted((a, b) => Math.hypot(a.x, a.y * 1.01) - Math.hypot(b.x, b.y * 1.01));
  const ring = ({ x, y }: Point): number => Math.max(Math.abs(x), Math.abs(y));
  const square = steps.toSorted((a, b) => ring(a) - ring(b));

  const cells = new Map<number, Point>();
  const taken = new Set<number>();
  const keyOf = (x: number, y: number): number => x * 10_000 + y;
  const place = (concept: number): void => {
    const joined = [...(neighbours[concept] ?? [])].flatMap((other) => cells.get(other) ?? []);
    const mean = (axis: keyof Point): number =>
      Math.round(joined.reduce((sum, one) => sum + one[axis], 0) / (joined.length || 1));
    const [x, y] = [mean("x"), mean("y")];
    const near: Point[] = [];
    for (const step of joined.length > 0 ? round : square) {
      if (!taken.has(keyOf(x + step.x, y + step.y))) near.push({ x: x + step.x, y: y + step.y });
      if (near.length === CELLS_COMPARED) break;
    }
    // A pull to the middle makes a long chain curl up.
    const cost = (one: Point): number => Math.hypot(one.x - x, one.y - y) + 0.7 * Math.hypot(one.x, one.y);
    const free = near.reduce((best, one) => (cost(one) < cost(best) ? one : best));
    cells.set(concept, free);
    taken.add(keyOf(free.x, free.y));
  };
  for (const first of concepts.keys()) {
    if (cells.has(first)) continue;
    const waiting = new Set([first]);
    for (const concept of waiting) {
      place(concept);
      // The busier neighbours come last, and so lie at the rim, where there is room for their own.
      for (const next of [...(neighbours[concept] ?? [])].sort((a, b) => b - a)) waiting.add(next);
    }
  }
  // Each is a little out of line, so that an edge seldom runs through a third.
  return new Map(
    [...cells].map(([concept, { x, y }]) => [
      concept,
      { x: cell.x * (x + Math.sin(y * 2.4) / 4), y: cell.y * (y + Math.sin(x * 2.1) / 4) },
    ]),
  );
}
