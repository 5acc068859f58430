import { expect, test } from "vitest";
import type { Reranker } from "../../../src/base/local-models/models.ts";
import { rerankSentences } from "../../../src/features/offline/reranked-answer.ts";

const TEXTS = [
  "The soil of the garden was sampled at the start of each season.",
  "A layer of straw kept the ground damp for the whole of the summer.",
];

function chosen(question: string, good: RegExp, texts = TEXTS): Promise<number[] | null> {
  const reranker: Reranker = {
    ...{ name: "scripted", sha256: "f".repeat(64), multilingual: false },
    score: async (_, all) => all.map((text) => (good.test(text) ? 5 : -10)),
  };
  return rerankSentences(reranker, question, [
    { title: "Mulch", sentences: texts.map((text, n) => ({ n, text })) },
  ]);
}

test("the reranker picks an answer in other words, and finds nothing when no sentence is good", async () => {
  expect(await chosen("What retains soil moisture?", /straw/)).toEqual([1]);
  expect(await chosen("What retains soil moisture?", /falcon/)).toEqual([]);
});

test("an English reranker judges no other language, and no small talk", async () => {
  expect(await chosen("Wie wird der Boden im Garten feucht?", /./)).toBeNull();
  expect(
    await chosen("Is straw a mulch?", /./, ["Der Boden ist mit dem Mulch nicht zu trocken."]),
  ).toBeNull();
  expect(await chosen("Thanks!", /./)).toBeNull();
});
