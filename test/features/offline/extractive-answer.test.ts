import { describe, expect, test } from "vitest";
import { chooseSentences } from "../../../src/features/offline/extractive-answer.ts";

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

function firstOf(question: string, texts: string[], ofOneWork = false): string | undefined {
  const sentences = texts.map((text, n) => ({ n, text }));
  return texts[chooseSentences(question, [{ title: "A report", sentences }], ofOneWork)[0] ?? -1];
}

describe("the sentence that leads", () => {
  test.each([
    [
      "What is the comet nucleus mass?",
      "A new estimate of the comet nucleus mass is derived from the flyby.",
      "The mass of the comet nucleus is 9.9 ± 0.1 units on this scale.",
    ],
    [
      "What are the complications of root grafting?",
      "Reports on the complications of root grafting were searched in two databases.",
      "The risks of root grafting include rot, dwarfing and suckers.",
    ],
    [
      "Qual a prevalência de ferrugem?",
      "Tabela 2. Prevalência de ferrugem em 40 lavouras, por região e por ano.",
      "A prevalência de ferrugem foi de 12% nas lavouras do sul.",
    ],
    [
      "Was ist eine Gruppe?",
      "Jede endliche Gruppe hat nur endlich viele Untergruppen und Elemente.",
      "Ein Paar (G, ∘) heißt Gruppe, wenn gilt:",
    ],
  ])("answers %j and does not only mention it", (question, mention, wanted) => {
    expect(firstOf(question, [mention, wanted])).toBe(wanted);
  });

  test("is a finding when a named work is asked about as a whole", () => {
    const texts = [
      "Keiko Ito is a doctoral student at the institute and has found much to study there.",
      "Tea has been grown on these hills for many centuries.",
      "We found that covered bushes grew more slowly than the others.",
    ];
    expect(firstOf("What did they find?", texts, true)).toBe(texts[2]);
  });
});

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

  test.each(["What brings on dormancy?", "What brought about dormancy?"])(
    "does not need the source to have the light verb of %j",
    (question) => {
      const texts = [
        "A cold night causes dormancy in the buds of the tea plant.",
        "Dormancy lasted until the soil had warmed in the spring.",
        "No grower had measured the depth of this dormancy before.",
      ];
      expect(texts).toContain(firstOf(question, texts));
    },
  );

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
