import { expect, test } from "vitest";
import { formulaOf } from "../../../src/features/history/export/paper/formulas.ts";
import { joinedPages, printedOn } from "../../../src/kernel/library/pages.ts";

test("a sheet's number is no printed page where the two are known to differ", () => {
  const covered = Buffer.from('---\nprinted-pages: "2=417"\n---\n');
  const plain = Buffer.from("---\npages: 9\n---\n");
  expect([1, 2, 4].map((sheet) => printedOn(covered, sheet, undefined))).toEqual([null, "417", "419"]);
  expect([undefined, "1-9", "417-425"].map((range) => printedOn(plain, 3, range))).toEqual(["3", "3", null]);
});

test("pages that follow each other are a range", () => {
  expect(joinedPages([9, 3, 4, 3].map((sheet) => ({ sheet, label: `S${sheet}` })))).toBe("S3–S4, S9");
});

test.each([
  String.raw`$\input{x}$`,
  String.raw`$\text{\write18{x}}$`,
  "$^^5cinput{x}$",
  String.raw`$\def\a{b}\a$`,
  String.raw`$\end{document}$`,
  String.raw`$$a \] b$$`,
  String.raw`$\frac{a$`,
])("%s is shown as its source, and she is told", (written) => {
  const warnings: string[] = [];
  expect(formulaOf(written, true, (message) => warnings.push(message))).toEqual({
    type: "code",
    value: written,
  });
  expect(warnings).toHaveLength(1);
});
