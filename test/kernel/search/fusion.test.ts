import { expect, test } from "vitest";
import { fuse, type Signals } from "../../../src/kernel/search/embeddings/fusion.ts";
import { blockOf, cosineAt, nearestIn } from "../../../src/kernel/search/embeddings/matrix.ts";

function orderOf(candidates: Record<string, Partial<Signals>>): string[] {
  const usual: Signals = { words: 1, closeness: 0.3, odds: 0, section: 1, isExact: false };
  const scores = fuse(
    "store",
    Object.values(candidates).map((one) => ({ ...usual, ...one })),
  );
  const scored = Object.keys(candidates).map((name, i) => ({ name, score: scores[i] ?? 0 }));
  return scored.sort((a, b) => b.score - a.score).map(({ name }) => name);
}

test("each model can lift a passage above one whose words match a little better", () => {
  expect(orderOf({ words: {}, near: { words: 0.9, closeness: 0.8 } })).toEqual(["near", "words"]);
  expect(orderOf({ words: {}, judged: { words: 0.9, odds: 8 } })).toEqual(["judged", "words"]);
});

test("a passage with no vector yet keeps its place among those that have one", () => {
  const candidates = {
    last: { words: 0.8, closeness: 0.8 },
    fresh: { words: 0.9, closeness: null },
    first: { closeness: 0.8 },
  };
  expect(orderOf(candidates)).toEqual(["first", "fresh", "last"]);
});

test("the results stay above the aims, which the reranker prefers", () => {
  expect(orderOf({ aims: { odds: 7, section: 0.6 }, results: { odds: 3, section: 1.2 } })[0]).toBe("results");
});

test("an exact name or number comes first, whatever the models think", () => {
  const exact = { words: 0.5, closeness: -0.6, odds: -11, isExact: true };
  expect(orderOf({ near: { closeness: 1, odds: 11 }, exact })[0]).toBe("exact");
});

test("a byte for each dimension keeps cosines, and the nearest are found across blocks", () => {
  const at = (angle: number): Float32Array => Float32Array.of(Math.cos(angle), Math.sin(angle));
  const blocks = Array.from({ length: 50 }, (_, n) => blockOf(`${n}`, n * 10, [at((49 - n) / 5), undefined]));
  expect(nearestIn(blocks.slice(25), at(0), -1, 3)).toEqual([490, 480, 470]);
  expect(nearestIn(blocks.slice(25), at(0), 0.95, 3)).toEqual([490, 480]);
  const block = blockOf("one", 7, [at(1), undefined]);
  expect([cosineAt(block, 7, at(0)), cosineAt(block, 8, at(0))]).toEqual([
    expect.closeTo(Math.cos(1), 2),
    null,
  ]);
});
