import type { Line, PictureData } from "./picture-data.ts";

export interface Point {
  x: number;
  y: number;
}

/** Where everything goes when one concept is in the middle: each edge has a row, on its left or its right. */
export interface Wings {
  concepts: Map<number, Point>;
  /** The two ends of the level stretch that carries an edge's words, the inner one first. */
  rows: Map<Line, [Point, Point]>;
  rowHeight: number;
  /** The room for the name of a concept at the side. */
  nameWidth: number;
  /** A narrow box has room for an edge's marks, but not its words. */
  hasWords: boolean;
}

const ROW = { least: 14, most: 48 };
const WIDE_ENOUGH = 720;

export function wings(
  { edges, concepts }: PictureData,
  centre: number,
  width: number,
  height: number,
): Wings {
  const byConcept = new Map<number, Line[]>();
  const farEnd = ({ from, to }: Line): number => (from === centre ? to : from);
  const order = (line: Line): string =>
    `${line.to === centre ? 0 : 1} ${line.reads} ${concepts[farEnd(line)]?.label}`;
  const spokes = edges
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => order(a).localeCompare(order(b), undefined, { numeric: true }));
  for (const line of spokes) byConcept.set(farEnd(line), [...(byConcept.get(farEnd(line)) ?? []), line]);

  // What acts on the concept comes first, and so stands on the left as far as that keeps the sides even.
  const [left, right]: [[number, Line[]][], [number, Line[]][]] = [[], []];
  let onLeft = 0;
  for (const group of byConcept) {
    const rows = group[1].length;
    const leansLeft = group[1][0]?.to === centre ? 0.5 : -0.5;
    const isLeft = right.length === 0 && 2 * onLeft + rows < spokes.length + leansLeft;
    (isLeft ? left : right).push(group);
    if (isLeft) onLeft += rows;
  }
  const most = Math.max(onLeft, spokes.length - onLeft);
  const rowHeight = Math.max(ROW.least, Math.min(ROW.most, (height - 16) / most));
  const hasWords = width >= WIDE_ENOUGH;
  const half = width / 2 - 8;
  const [inner, outer, far] = hasWords ? [half * 0.2, half * 0.2 + 170, half * 0.2 + 192] : [36, 54, 63];
  const placed: Wings = {
    concepts: new Map([[centre, { x: 0, y: 0 }]]),
    rows: new Map(),
    rowHeight,
    nameWidth: half - far - 2,
    hasWords,
  };
  for (const [side, groups, rows] of [
    [-1, left, onLeft],
    [1, right, spokes.length - onLeft],
  ] as const) {
    let y = (-(rows - 1) * rowHeight) / 2;
    for (const [concept, lines] of groups) {
      placed.concepts.set(concept, { x: side * far, y: y + ((lines.length - 1) * rowHeight) / 2 });
      for (const line of lines) {
        placed.rows.set(line, [
          { x: side * inner, y },
          { x: side * outer, y },
        ]);
        y += rowHeight;
      }
    }
  }
  return placed;
}

/** Cytoscape takes a bend as a share of the way from one end to the other, and a distance to the side. */
export function bendsBetween(
  from: Point,
  to: Point,
  bends: Point[],
): { shares: number[]; distances: number[] } {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  return {
    shares: bends.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    distances: bends.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}
