import { expect, test } from "vitest";
import { passagesOf } from "../../../src/kernel/search/passages.ts";
import { sectionWeights } from "../../../src/kernel/search/section-weights.ts";
import { type Section, searchedSections } from "../../../src/kernel/search/sections.ts";
import { soughtBy } from "../../../src/kernel/search/sought.ts";
import { indexForm } from "../../../src/kernel/search/terms.ts";

function sections(headings: string, opening = ""): string {
  const text = headings.split("; ").map((heading) => `${heading}\n\nSome words stand here.\n\n`);
  return searchedSections(passagesOf(opening + text.join(""))).join(" ");
}

test.each([
  [
    "## Abstract; ### Background; ### Setting:; ### Results; ### Conclusions; ## Background",
    "abstract abstract-aims abstract-methods abstract-results abstract-conclusion introduction",
  ],
  [
    "## Methods; ### Interpretation; ## Results; ### Yield; ## Discussion; ### Limitations; ### Outlook; ## Funding",
    "methods methods results results discussion limitations discussion apparatus",
  ],
  ["# Abstract algebra; ## Rings; ## Results", "body body results"],
  ["## Introduction; ## The poet in exile; ## Conclusion", "body body body"],
])("the headings %j give %j", (headings, expected) => {
  expect(sections(headings)).toBe(expected);
});

test("in a PDF, whose headings have no levels, a section lasts until another is named", () => {
  expect(sections("## Methods; ## Plots; ## Results; ## Yield", "<!-- page 1 -->\n\n")).toBe(
    "methods methods results results",
  );
});

test("a bare heading and a table are told from the results", () => {
  const text = "## Results\n\n### Yield\n\n| Plot | Yield |\n|---|---|\n| North | 4 |\n";
  expect(searchedSections(passagesOf(text))).toEqual(["heading", "table"]);
});

test.each([
  ["Does a low dose of shade raise the yield?", "findings"],
  ["How did the yield turn out in the plots that were given shade?", "findings"],
  ["In the shade trial, how were the plots chosen?", "methods"],
  ["What did the paper on shade find?", "findings"],
  ["How many growers took part?", "methods"],
  ["Which scale did the authors use?", "methods"],
  ["What was the purpose of the shade trial?", "aims"],
  ["What are the weaknesses of the shade trial?", "limitations"],
  ["Who funded the shade trial?", "anything"],
  ["What is theanine?", "anything"],
  ["shade dose yield", "anything"],
])("%j seeks %s", (query, sought) => {
  expect(soughtBy(query)).toBe(sought);
});

test("a section weighs by what is asked, and a statistical test counts for findings alone", () => {
  const weight = (query: string, section: Section, text = ""): number =>
    sectionWeights(query)({ section, body: indexForm(text) });
  const [found, done] = ["Does shade help?", "How was shade measured?"];
  expect(weight(found, "results")).toBeGreaterThan(weight(found, "methods"));
  expect(weight(done, "methods")).toBeGreaterThan(weight(done, "results", "(P = .03)"));
  for (const text of ["(P = .03)", "p < 0.001", "95% CI 1 to 2"])
    expect(weight(found, "results", text)).toBeGreaterThan(weight(found, "results"));
  expect([weight("shade", "methods"), weight(found, "body")]).toEqual([1, 1]);
  expect(weight("shade", "heading")).toBeLessThan(0.5);
});
