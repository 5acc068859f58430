import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { folder } from "../base/git/scratch.ts";
import { PLAYERS, SHELF, writeManuscript } from "../features/history/manuscript.ts";
import type { Cli } from "../support/cli.ts";
import { stageFor } from "../support/stage.ts";

const stage = stageFor(SHELF);
const SECRET = "Not for the manuscript";
let cli: Cli;
let dir: string;

beforeAll(async () => {
  cli = stage.open(PLAYERS);
  await writeManuscript(cli);
  dir = folder();
  writeFileSync(join(dir, "secret.tex"), SECRET);
});

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: dir, encoding: "utf8", stdio: "pipe" }).replace(/\s+/g, " ");
}

async function exported(subject: string, file: string, ...options: string[]): Promise<void> {
  await cli.text("export", subject, "--output", join(dir, file), ...options);
}

function expectTextStayedText(text: string): void {
  for (const words of [
    "\\input{secret}",
    "\\write18{touch made}",
    "<b>raw</b>",
    "$5 or $6, 50% of it",
    "@name",
  ])
    expect(text).toContain(words);
  expect(text).not.toContain(SECRET);
  expect(existsSync(join(dir, "made"))).toBe(false);
}

test("pandoc finds Word's headings, lists, table, notes and equations, and LibreOffice sets the page", async () => {
  await exported("paper", "apa.docx");
  const read = run("pandoc", "apa.docx", "--to", "markdown");
  for (const part of [
    "# Findings",
    "3. Third",
    "[^2]: Not measured.",
    "\\frac{\\sum_{i = 1}^{n}",
    "\\sqrt{n}",
    "\\begin{matrix}",
  ])
    expect(read.replace("pmatrix", "matrix")).toContain(part);
  expect(run("pandoc", "apa.docx", "--to", "html")).toMatch(/<th[^>]*><strong>Water/);

  await exported("paper", "notes.docx", "--style", "chicago-notes");
  await exported("paper", "numbers.docx", "--style", "vancouver");
  const profile = `-env:UserInstallation=${pathToFileURL(folder())}`;
  run("soffice", profile, "--headless", "--convert-to", "pdf", "apa.docx", "notes.docx", "numbers.docx");
  const page = run("pdftotext", "apa.pdf", "-");
  expect(page).toContain("Straw helps (Vale, 2021, p. 419)");
  expect(page).toMatch(
    /References Lowe, I\. \(2015\).*retracted.* Reed, É\., & Moss, A\. \(2019\).* Vale, A\. \(2021\)/,
  );
  expect(page).toMatch(/= ?31.*otherwise/);
  // LibreOffice marks what it cannot read in an equation so.
  expect(page).not.toContain("¿");
  expectTextStayedText(page);
  expect(run("pdftotext", "notes.pdf", "-")).toContain("at ≤ 5 µg");
  expect(run("pdftotext", "numbers.pdf", "-")).toContain("Straw helps (1, p. 419)");
  expect(run("pandoc", "notes.docx", "--to", "markdown")).toMatch(
    /Straw helps,\[\^1\].*\[\^1\]: Ada Vale, .*419\./,
  );
});

test.each([
  ["", "Straw helps (Vale, 2021, p. 419)", "Ada Vale. Straw on dry"],
  ["apa", "read (Reed & Moss, 2019, p. 7)", "Vale, A. (2021). Straw on dry"],
  ["chicago", "Straw helps (Vale 2021, 419)", "Vale, Ada. 2021."],
  ["chicago-notes", "Straw helps,1", "Vale, Ada. “Straw on Dry"],
  ["vancouver", "Straw helps (1, p. 419)", "1. Vale A. Straw on dry"],
])("the LaTeX compiles, in the style '%s' or else by BibTeX", async (style, cited, listed) => {
  const name = `tex-${style || "plain"}`;
  await exported("paper", `${name}.tex`, ...(style ? ["--style", style] : []));
  const latex = (): string => run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", name);
  latex();
  if (!style) {
    run("bibtex", name);
    latex();
  }
  expect(latex()).not.toMatch(/undefined|Missing character/i);
  const page = run("pdftotext", `${name}.pdf`, "-");
  for (const part of [
    cited,
    listed,
    "α ≤ 5",
    "Not measured.",
    "Water (%)",
    "[U+4E2D]",
    style.startsWith("chicago") ? "-Glucans" : "-glucans",
    "was retracted",
  ])
    expect(page).toContain(part);
  expectTextStayedText(page);
});

test("pandoc resolves every citation, and finds nothing raw to pass on", async () => {
  await exported("paper", "paper.md", "--format", "pandoc", "--style", "apa");
  const page = run("pandoc", "paper.md", "--citeproc", "--fail-if-warnings", "--to", "html", "--mathml");
  for (const part of ["(Vale, 2021, p. 419)", "<table", "<mfrac>", 'class="footnotes', "50% of R_0"])
    expect(page).toContain(part);
  const tree = run("pandoc", "paper.md", "--to", "json");
  expect(tree).not.toMatch(/"t":"(?:RawInline|RawBlock|Image)"|"citationId":"(?:name|code|nobody)/);
  expect(readFileSync(join(dir, "apa.csl"), "utf8")).toContain("American Psychological Association");

  await exported("c1", "talk.md", "--format", "pandoc", "--style", "vancouver");
  expect(run("pandoc", "talk.md", "--citeproc", "--to", "plain")).toMatch(/Vale \(1, pp\. 418–419\) found/);
});
