import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { PROSE } from "./extract/reading.ts";

const TITLE = "Beaver dams and flood peaks";
const paper = (title: string, author: string, line: string): Buffer =>
  pdfOf([`# ${title}\n\n${author}\n\n## Abstract\n\n${PROSE}\n\n${line}`], { info: { Author: author } });
const printed = async (cli: Cli, ...words: string[]): Promise<string> => (await cli.run(...words)).stdout;

test("a published form joins its preprint, and another work of that title does not", async () => {
  const cli = await Cli.holding();
  await cli.add({ "2103.04567v1.pdf": paper(TITLE, "Lena Okoro", "All six fell.") }, "--merge");
  const { files } = await cli.add(
    {
      "2103.04567v2.pdf": paper("Dams and floods", "Lena Okoro", "Five fell."),
      "a.pdf": paper(`${TITLE}: a field study`, "Lena Okoro", "DOI: 10.5555/dam.1"),
      "b.pdf": paper(TITLE, "Tom Reed", "None fell."),
      "c.pdf": paper(TITLE, "Lena Okoro", "DOI: 10.5555/dam.2"),
    },
    "--merge",
  );
  expect(files.map(({ flags }) => flags.includes("other-version"))).toEqual([true, true, false, false]);
  const bibliography = await printed(cli, "export", "bibtex");
  expect(bibliography.match(/^@/gm)).toHaveLength(3);
  expect(bibliography).toContain("10.5555/dam.1");
  expect(await printed(cli, "search", "five")).toContain("version in 2103.04567v2.pdf");
});

test("her note and her comments are never cited as the authors", async () => {
  const cli = await Cli.holding();
  const annotated = readFileSync(new URL("../../cases/pdf-annotations-a.pdf", import.meta.url));
  const note = "---\nauthors: L. Okoro\ndoi: 10.5555/dam.1\n---\nI doubt the gauges.\n";
  const published = paper(TITLE, "Lena Okoro", "DOI: 10.5555/dam.1");
  await cli.add({ "a.md": note, "b.pdf": published, "c.pdf": annotated }, "--merge");
  expect(await printed(cli, "search", "gauges")).toContain("Reader's note on Okoro");
  expect(await printed(cli, "search", "harbour")).toMatch(/^1\. Okoro/);
  expect(await printed(cli, "search", "quadrats")).toContain("Reader's note on “Grazing");
  expect(await printed(cli, "search", "buyers")).not.toContain("Reader's note");
  const { hits } = await cli.json<{ hits: { text: string }[] }>("search", "quadrats");
  expect(hits[0]?.text).toContain("Highlighted in: “Orchid numbers rose where sheep grazed in autumn.”");
});

test("a note that gives only a paper's link, or only its title, is a note on it", async () => {
  const cli = await Cli.holding();
  await cli.add({ "a.pdf": paper(TITLE, "Lena Okoro", "DOI: 10.5555/dam.1") }, "--merge");
  await cli.add(
    {
      "b.md": "# Okoro\r\n\r\nhttps://doi.org/10.5555/dam.1\r\n\r\nI think the gauges leak.\r\n",
      "c.md": `# ${TITLE}\n\n## My notes\n\nI doubt the ledgers.\n`,
      "d.md": "# To read\n\nhttps://doi.org/10.5555/dam.1\n\nhttps://doi.org/10.5555/dam.2\n\nI must skim.\n",
    },
    "--merge",
  );
  expect(await printed(cli, "search", "gauges")).toContain("Reader's note on Okoro");
  expect(await printed(cli, "search", "ledgers")).toContain(`Reader's note on “${TITLE}”`);
  expect(await printed(cli, "search", "skim")).not.toContain("Reader's note");
});

test("a ZIP is added as a folder is, and a damaged one goes to quarantine", async () => {
  const cli = await Cli.holding();
  const note = Buffer.from("# Loam\n\nLoam drains well.\n");
  const zip = Buffer.from(zipSync({ "papers/lé.md": note, "papers/z.md": note, "__MACOSX/._lé.md": note }));
  const { files } = await cli.add({ "a.zip": zip, "b.zip": zip.subarray(0, 90) }, "--merge");
  expect(files.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "lé.md shelved",
    "z.md duplicate",
    "b.zip quarantined",
  ]);
});

test("a LaTeX document is joined from the files that she added, and from no others", async () => {
  const cli = await Cli.holding();
  const outside = join(mkdtempSync(join(tmpdir(), "carrel-tex-")), "private.tex");
  writeFileSync(outside, "Gannets are private.");
  const sources = {
    "main.tex": String.raw`\input{preamble}\title{Tides}\begin{document}
\include{One}
% \input{draft}
\input{${outside}}\subfile{two}\end{document}`,
    "preamble.tex": String.raw`\documentclass{book}\input{macros}`,
    "macros.tex": String.raw`\newcommand{\dose}{50 mg}`,
    "one.tex": String.raw`\chapter{Ebb} Limpets took \dose{} daily. \input one`,
    "two.tex": String.raw`\documentclass[main]{subfiles}\begin{document}Whelks fled.\end{document}`,
    "draft.tex": String.raw`\title{A draft}Mussels stayed.`,
  };
  const { files } = await cli.add(sources, "--merge");
  expect(files.map(({ name }) => name).sort()).toEqual(["draft.tex", "main.tex.zip"]);
  expect(files.find(({ title }) => title === "Tides")?.flags).toEqual(["includes-files", "joined-files"]);
  const found = await printed(cli, "search", "limpets", "--json");
  expect(found).toContain("Limpets took 50 mg daily.");
  expect(found).toContain("private.tex is included here");
  expect(await printed(cli, "search", "whelks")).toContain("Tides");
  expect(await printed(cli, "search", "gannets")).not.toContain("Tides");
  const inFolder = Object.entries(sources).map(([name, text]) => [`thesis/${name}`, Buffer.from(text)]);
  const again = await cli.add(
    { "thesis.zip": Buffer.from(zipSync(Object.fromEntries(inFolder))) },
    "--merge",
  );
  expect(again.files.map(({ outcome }) => outcome)).toEqual(["duplicate", "duplicate"]);
  rmSync(dirname(outside), { recursive: true });
});
