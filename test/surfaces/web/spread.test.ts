import { expect, test } from "vitest";
import { spread } from "../../../src/surfaces/web/map/browser/spread.ts";

const CELL = { x: 100, y: 100 };

function placesOf(pairs: [number, number][]): { x: number; y: number }[] {
  const concepts = Array.from({ length: Math.max(...pairs.flat()) + 1 }, () => ({ code: "", label: "" }));
  const edges = pairs.map(([from, to]) => ({
    number: "",
    from,
    to,
    reads: "",
    marks: "",
    facts: "",
    kinds: [],
  }));
  const places = spread({ concepts, edges, centre: null }, CELL);
  expect(places.size).toBe(concepts.length);
  return [...places.values()];
}

test.each<[string, number, (edge: number) => [number, number]]>([
  [
    "a hub of 81 edges among pairs",
    150,
    (edge) => (edge < 81 ? [0, edge + 1] : [2 * edge - 80, 2 * edge - 79]),
  ],
  [
    "a hub of 700 among pairs",
    2000,
    (edge) => (edge < 700 ? [0, edge + 1] : [2 * edge - 699, 2 * edge - 698]),
  ],
  ["a chain", 200, (edge) => [edge, edge + 1]],
  ["a tangle, with loops", 300, (edge) => [edge % 50, (edge * edge) % 70]],
])(
  "in %s, each concept has room, the busiest is in the middle, and the picture is compact",
  (_, length, pair) => {
    const places = placesOf(Array.from({ length }, (_, edge) => pair(edge)));
    const cells = places.map(({ x, y }) => [Math.round(x / CELL.x), Math.round(y / CELL.y)]);
    expect(new Set(cells.map(String)).size).toBe(places.length);
    expect(places[0]).toEqual({ x: 0, y: 0 });
    expect(Math.max(...cells.flat().map(Math.abs))).toBeLessThan(1.5 * Math.sqrt(places.length));
  },
);
