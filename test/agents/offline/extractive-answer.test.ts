import { describe, expect, test } from "@jest/globals";
import { chooseSentences } from "../../../src/agents/offline/extractive-answer.ts";

const WORKS: [string, string[]][] = [
  [
    "Shade and the growth of tea plants",
    [
      "Shade and the growth of tea plants",
      "K. Ito, Department of Tea Plants, University of Uji",
      "The aim of this study was to measure the growth of tea plants under shade.",
      "We found that covered bushes grew a fifth more slowly than the others.",
      "The weather was mild throughout the two seasons of the trial.",
    ],
  ],
  [
    "Inside the leaf",
    [
      "Many growers prize theanine above all else in a leaf.",
      "Theanine is an amino acid that gives tea a savoury taste.",
      "The caffeine in a cup of tea varies with the brewing.",
      "A cup of tea holds about 40 mg of caffeine.",
      "Tannins bind to the proteins in saliva during a sip.",
      "This makes the mouth feel dry for a while afterwards.",
    ],
  ],
  ["A reprint", ["A cup of tea holds about 40 mg of caffeine in all."]],
  ["Reading", ["Ito, K., and Okafor, J. (2019). Caffeine in a cup of tea. Leaf Studies 4(2), 11-19."]],
  ["绿茶", ["这种植物生长在温暖的山区。", "绿茶含有咖啡因，因此能够提神醒脑。"]],
];

function answer(question: string): string[] {
  const all = WORKS.flatMap(([, sentences]) => sentences);
  let n = 0;
  const passages = WORKS.map(([title, texts]) => ({
    title,
    sentences: texts.map((text) => ({ n: n++, text })),
  }));
  return chooseSentences(question, passages).map((chosen) => all[chosen] ?? "");
}

describe("an extractive answer", () => {
  test("gives a figure for 'how much', once, and no reference entry", () => {
    const sentences = answer("How much caffeine is in a cup of tea?");
    expect(sentences.filter((text) => text.includes("40 mg"))).toHaveLength(1);
    expect(sentences.join(" ")).not.toContain("Leaf Studies");
  });

  test("opens with a definition for 'what is'", () => {
    expect(answer("What is theanine?")[0]).toMatch(/^Theanine is an amino acid/);
  });

  test("takes the title as context for a finding, and shows no title or affiliation", () => {
    const sentences = answer("What did the paper on shade and tea plants find?");
    expect(sentences[0]).toMatch(/^We found/);
    expect(sentences.filter((text) => !text.endsWith("."))).toEqual([]);
  });

  test("brings the sentence that 'this' points to", () => {
    expect(answer("Why does the mouth feel dry?")).toEqual(WORKS[1]?.[1].slice(4));
  });

  test("answers in Chinese", () => {
    expect(answer("绿茶含有咖啡因吗？")).toEqual(["绿茶含有咖啡因，因此能够提神醒脑。"]);
  });

  test.each([
    "Who won the World Cup?",
    "What's the weather like?",
    "I need a cup of tea",
    "Thanks, that was a great help!",
    "How much does tea cost in Peru?",
    "",
  ])("is empty for %j", (question) => {
    expect(answer(question)).toEqual([]);
  });
});
