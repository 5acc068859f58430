import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeBibtex } from "../../src/base/citations/bibtex.ts";
import { folder } from "../base/git/scratch.ts";
import { AWKWARD, OTHER_SCRIPTS } from "../features/catalogue/awkward.ts";

test("BibTeX and LaTeX set awkward entries without an error", async () => {
  const cwd = folder();
  writeFileSync(join(cwd, "works.bib"), await writeBibtex(AWKWARD));
  const body = "\\cite{signs:2019,part}\\bibliographystyle{plain}\\bibliography{works}";
  writeFileSync(join(cwd, "paper.tex"), `\\documentclass{article}\\begin{document}${body}\\end{document}`);
  const latex = (): Buffer => execFileSync("pdflatex", ["-halt-on-error", "-draftmode", "paper"], { cwd });
  latex();
  expect(execFileSync("bibtex", ["paper"], { cwd }).toString()).not.toMatch(/warning|error/i);
  latex();
  const list = readFileSync(join(cwd, "paper.bbl"), "utf8").replace(/\s+/g, " ");
  expect(list).toContain("12(S1):419--430, March 2019");
  expect(list).toContain("\\textit{Ovis}");
  expect(list).toContain("In Tom Reed, editor, {\\em The whole}");
});

test("pandoc reads back the signs, the names and the letters of other scripts", async () => {
  const input = await writeBibtex([...AWKWARD, OTHER_SCRIPTS]);
  const [signs, , wang] = JSON.parse(
    execFileSync("pandoc", ["-f", "biblatex", "-t", "csljson"], { input }).toString(),
  );
  const { id, abstract, DOI, URL, page, issued, accessed, volume } = AWKWARD[0] ?? OTHER_SCRIPTS;
  expect(signs).toMatchObject({ id, abstract, DOI, URL, page, issued, accessed, volume });
  expect(signs.author).toMatchObject([
    { family: "Loam" },
    { family: "Müller", given: "Łukasz", suffix: "Jr." },
    { literal: "Food & Drug, Salt and Pepper Agency" },
  ]);
  expect(wang).toMatchObject({ ...OTHER_SCRIPTS, title: expect.stringContaining("睡眠 и соль β") });
});
