import { describe, expect, test } from "vitest";
import { exhibitNumbered } from "../../../src/features/reading/exhibits.ts";
import { outlineOf } from "../../../src/features/reading/outline.ts";
import { sectionNamed } from "../../../src/features/reading/sections.ts";

const rows = (name: string): string => `| ${name} | n |\n| --- | --- |\n| é | 1 |`;
const copy = (...blocks: string[]): string => blocks.join("\n\n");
const wordsAt = (text: string, span?: { start: number; end: number }): string =>
  span ? Buffer.from(text).toString("utf8", span.start, span.end) : "none";
const table = (text: string, number: string): string =>
  wordsAt(text, exhibitNumbered(outlineOf(text).tables, number));
const section = (text: string, name: string): string =>
  wordsAt(text, sectionNamed(outlineOf(text).sections, name));

describe("a table", () => {
  test("has its caption, rows and notes, and not the sentence that mentions it", () => {
    const whole = copy("Table 2. Yields", rows("plot"), "\\* Dry weight.", "CI = confidence interval.");
    expect(table(copy("Table 2 shows the yields.", whole, "The plots were then sown."), "2")).toBe(whole);
  });

  test("is the one above its caption, in a work that sets them so", () => {
    const [first, second] = [copy(rows("a"), "Table 1: One"), copy(rows("b"), "Table 2: Two")];
    const text = copy("Some words.", first, second, "More words.");
    expect([table(text, "1"), table(text, "2")]).toEqual([first, second]);
  });

  test("goes on overleaf", () => {
    const whole = copy(
      "TABLE IV Costs",
      rows("item"),
      "<!-- page 2 -->",
      "TABLE IV (continued)",
      rows("item"),
    );
    expect(table(copy("<!-- page 1 -->", whole, "TABLE V Other", rows("x")), "4")).toBe(whole);
  });

  test.each(["**Table 3.** Doses", "Tabela 3. Doses", "Table 3 daily doses", "表3 剂量"])(
    "is found under %s",
    (caption) => {
      expect(table(copy("Table 1 First", rows("a"), caption, rows("b")), "3")).toBe(copy(caption, rows("b")));
    },
  );

  test("is counted in order only where no table has a caption", () => {
    expect(table(copy(rows("a"), "Words.", rows("b")), "2")).toBe(rows("b"));
    expect(table(copy("Table 1 First", rows("a"), "Words.", rows("b")), "2")).toBe("none");
  });

  test("is not confused with a supplement's", () => {
    const text = copy("Supplementary Table 1 Extra", rows("a"), "Table 1 Main", rows("b"));
    expect([table(text, "1"), table(text, "S1")].map((words) => words.split("\n")[0])).toEqual([
      "Table 1 Main",
      "Supplementary Table 1 Extra",
    ]);
  });
});

test("figures are listed by their captions, and her margin notes are no part of the outline", () => {
  const { figures, sections } = outlineOf(
    copy(
      "<!-- page 1 -->",
      "Figure 4b shows a rise.",
      "Fig. 4. Tides",
      "###### Reader's note",
      "Figure 9: check",
    ),
  );
  expect(figures.map(({ caption }) => caption)).toEqual(["Fig. 4. Tides"]);
  expect(sections).toEqual([]);
});

describe("a section", () => {
  test("is the paper's own results, and not its abstract's or its title", () => {
    const text = copy(
      "# Results of a trial",
      "## Abstract",
      "### Results",
      "Brief.",
      "## Main results",
      "### Pain",
      "Full.",
      "## Discussion",
    );
    expect(section(text, "results").trim()).toBe(copy("## Main results", "### Pain", "Full."));
  });

  test("holds those that are numbered under it", () => {
    const inner = copy("## 2 Design", "## 2.1 Sites", "## Northern", "Cold.", "## 2.2 Tools", "Nets.");
    const text = copy("## 1 Introduction", inner, "## 3 Findings", "Fish.", "## References");
    expect(section(text, "design").trim()).toBe(inner);
    expect(section(text, "2.1").trim()).toBe(copy("## 2.1 Sites", "## Northern", "Cold."));
    expect(section(text, "Findings").trim()).toBe(copy("## 3 Findings", "Fish."));
  });

  test("runs to the next of a paper's usual parts, where nothing is numbered", () => {
    const inner = copy("## Materials and Methods", "## Ethics", "Given.");
    expect(section(copy("## Introduction", inner, "## Results"), "methods").trim()).toBe(inner);
  });
});
