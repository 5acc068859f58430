import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test.each(["dist", "action/dist"])("%s carries PDFium's own notice, and not only its wrapper's", (folder) => {
  const notices = readFileSync(new URL(`../${folder}/LICENSES.txt`, import.meta.url), "utf8");
  expect(notices).toMatch(/The PDFium Authors[\s\S]*The FreeType Project/);
});

test("the package carries citeproc's notice, and credits the citation styles", () => {
  const notices = readFileSync(new URL("../dist/LICENSES.txt", import.meta.url), "utf8");
  expect(notices).toMatch(/Frank Bennett[\s\S]*Common Public Attribution License 1\.0/);
  expect(notices).toMatch(/14\. ADDITIONAL TERM: ATTRIBUTION[\s\S]*EXHIBIT B/);
  expect(notices).toContain("creativecommons.org/licenses/by-sa/3.0");
});

test("the package carries the notices of the fonts, tables and decoders that come with PDF.js", () => {
  const notices = readFileSync(new URL("../dist/LICENSES.txt", import.meta.url), "utf8");
  for (const name of ["pdfjs-dist", "Adobe Systems", "LIBERATION FONT SOFTWARE", "OpenJPEG"])
    expect(notices).toContain(name);
});
