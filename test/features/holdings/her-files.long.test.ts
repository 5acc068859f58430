import { readFileSync } from "node:fs";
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
