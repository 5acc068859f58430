import { describe, expect, test } from "vitest";
import type { Finding, Paper } from "../../../bench/replies-material.ts";
import { FAULTS, pairsOf, repliesOf } from "../../../bench/replies-pairs.ts";

const papers = ["Vale", "Reed"].map(
  (name): Paper => ({
    paper: `${name}.md`,
    title: "Tea and sleep",
    authors: [`Ann ${name}`],
    year: 2021,
    text: "",
    sentences: [],
    population: "Forty adults were randomised to tea or water.",
    hedged: "Tea may improve sleep.",
    association: "Age was associated with shorter sleep.",
  }),
);
const findings = papers.flatMap((paper, place) =>
  FAULTS.map(
    (_, at): Finding => ({
      id: 100 * place + at,
      paper,
      intervention: `tea of kind ${place}${at}`,
      comparator: "water",
      outcome: "alertness",
      effect: "increased",
      sentence: `${paper.paper} found more drinkers of tea alert (40.5% vs. 30%; p = 0.01).`,
    }),
  ),
);
const pairs = pairsOf(findings, papers, 16);

describe("the benchmark of whole replies", () => {
  test.each([
    ["population", "Forty children were"],
    ["direction", /lower alertness|came out below/],
    ["heading", /^Lower alertness/],
    ["table", "| Lower [S"],
    ["number", /\(52\.\d% against 30%; p = 0\.01\)/],
    ["hedge", "Tea will improve"],
    ["cause", "Age caused shorter sleep"],
    ["citation", /^Vale.*(?:\[S2\]|Reed, 2021\))\.$|^Reed.*(?:\[S2\]|Vale, 2021\))\.$/],
  ])("plants a fault of %s, and changes nothing else", (fault, words) => {
    const ofKind = pairs.filter((pair) => pair.fault === fault);

    expect(ofKind).toHaveLength(2);
    for (const { honest, twin } of ofKind) {
      const sentence = twin.planted?.sentence ?? "";
      const [before = "", after = ""] = twin.text.split(sentence);
      expect(sentence).toMatch(words);
      expect(honest.text).not.toContain(sentence);
      expect([honest.text.startsWith(before), honest.text.endsWith(after)]).toEqual([true, true]);
    }
  });

  test("puts the members of a pair in different halves", () => {
    const [a, b] = [repliesOf(pairs, "a"), repliesOf(pairs, "b")];

    expect(a.filter(({ planted }) => planted)).toHaveLength(8);
    for (const { honest, twin } of pairs)
      expect([a.includes(honest), b.includes(honest)]).toEqual([b.includes(twin), a.includes(twin)]);
  });

  test("refuses to make more pairs than it has findings for", () => {
    expect(() => pairsOf(findings, papers, 17)).toThrow("too few sound findings");
  });
});
