import { expect, test } from "vitest";
import { pathsIn } from "../../../../src/features/holdings/catalogues/bibtex-dialects.ts";
import { readCatalogue } from "../../../../src/features/holdings/catalogues/formats.ts";
import { ENDNOTE_RIS, ZOTERO_BIB, ZOTERO_JSON, ZOTERO_RDF } from "./exports.ts";

const read = (name: string, text: string | Buffer) =>
  readCatalogue({ name, path: "", unpack: async () => Buffer.from(text) });

test("Zotero's BibTeX keeps its key, tags, note, files and the fields that CSL lacks", async () => {
  expect((await read("a.bib", ZOTERO_BIB))?.entries[0]).toEqual({
    key: "quill_wool_2019",
    record: {
      type: "article-journal",
      title: "Wool prices in an Upland parish",
      author: [
        { family: "Quill", given: "Mara" },
        { family: "Müller", given: "Jörg" },
        { literal: "Centers for Disease Control and Prevention" },
      ],
      "container-title": "Rural Ledgers",
      volume: "41",
      issue: "2",
      page: "417-419",
      issued: { "date-parts": [[2019, 3]] },
      DOI: "10.5555/wool.2019.41",
      custom: { copyright: "All rights reserved" },
    },
    tags: ["wool", "price history"],
    notes: ["I doubt the frost explains 50% of it."],
    paths: ["files/11/Quill; 2019.pdf", "files/13/gone.html"],
    marks: [],
    describedBy: "import",
  });
});

test("strings, cross-references and groups are followed, and a bad entry costs no other", async () => {
  const text = String.raw`% Encoding: UTF-8
Written by hand, for mara@example.org.
@preamble{ "\providecommand{\noop}[1]{}" }
@string{rl = "Rural"}
@string{rll = rl # " Ledgers"}
@article{one, title = {{Doubled in Mendeley}}, journal = rll, mendeley-groups = {Thesis/Wool}, groups = {A, B}}
@article{open, title = {Never {closed},
  year = 2001,
@article{comma, title = {One} year = {2001}}
% @article{gone, title = {Commented out}}
@inproceedings{part, title = {A part}, crossref = {whole}, publisher = nowhere}
@proceedings{whole, title = {The whole}, date = {1999-05-02}}
@article{
  title = {From EndNote}, keywords = {wool
Prices, history of
salt}, type = {Journal Article}}
@online{pre, title = {Preprint}, eprint = {2103.04567}, eprinttype = {arxiv}, owner = {/home/mara/x}}
@comment{jabref-meta: groupstree:
0 AllEntriesGroup:;
1 ExplicitGroup:Old group\;0\;one\;part\;;
}`;
  const { entries = [], faults = [] } = (await read("a.bib", text)) ?? {};
  expect(faults.map(({ line }) => line)).toEqual([7, 9]);
  expect(faults[0]?.problem).toBe("The entry “open” has a brace that is never closed.");
  expect(entries).toMatchObject([
    {
      record: { title: "Doubled in Mendeley", "container-title": "Rural Ledgers" },
      tags: ["Thesis/Wool", "A", "B", "Old group"],
    },
    {
      record: {
        "container-title": "The whole",
        issued: { "date-parts": [[1999, 5, 2]] },
        publisher: "nowhere",
      },
      marks: [expect.stringContaining("“nowhere”")],
    },
    { key: "whole" },
    { key: undefined, tags: ["wool", "Prices, history of", "salt"] },
    { record: { URL: "https://arxiv.org/abs/2103.04567" } },
  ]);
  expect(JSON.stringify(entries)).not.toContain("/home");
});

test.each([
  [String.raw`:C$\backslash$:/Users/m/M{\"{u}}ller{\_}1.pdf:pdf`, ["C:/Users/m/Müller_1.pdf"]],
  [String.raw`PDF:C\:\\Users\\m\\a.pdf:application/pdf`, [String.raw`C:\Users\m\a.pdf`]],
  [String.raw`C:\Users\m\a.pdf`, [String.raw`C:\Users\m\a.pdf`]],
  ["/home/m/a.pdf;/home/m/b.pdf", ["/home/m/a.pdf", "/home/m/b.pdf"]],
  [":papers/a.pdf:PDF", ["papers/a.pdf"]],
  ["Author's profile:files/1/a.pdf:application/pdf", ["files/1/a.pdf"]],
])("the file field %s", (field, paths) => {
  expect(pathsIn(field)).toEqual(paths);
});

test("EndNote's RIS is known in a .txt file, in UTF-16 too", async () => {
  const found = await read("export.txt", ENDNOTE_RIS);
  expect(await read("export.txt", Buffer.from(ENDNOTE_RIS, "utf16le"))).toEqual(found);
  expect(found?.faults).toEqual([{ line: 18, problem: expect.stringContaining("no title") }]);
  expect(found?.entries).toMatchObject([
    {
      key: undefined,
      record: {
        author: [{ family: "Quill", given: "Mara" }, { literal: "World Health Organization" }],
        "container-title": "Rural Ledgers",
        issued: { "date-parts": [[2019]] },
        page: "417-419",
        DOI: "10.5555/wool.2019.41",
      },
      tags: ["wool", "Prices, history of"],
      notes: [expect.stringContaining("Read this **twice**.")],
      paths: ["0123/Quill 2019.pdf"],
    },
    {
      notes: [],
      record: {
        note: "Export Date: 4 May 2020",
        type: "chapter",
        title: "Salt",
        page: "3-9",
        editor: [{ family: "Vale" }],
        issued: { "date-parts": [[1987, 5]] },
      },
    },
  ]);
});

test("Zotero's CSL-JSON ids are not keys", async () => {
  const found = await read("a.json", ZOTERO_JSON);
  expect(found?.faults.map(({ line }) => line)).toEqual([5]);
  expect(found?.entries.map(({ key }) => key)).toEqual(["quill2019", undefined]);
  expect(found?.entries[0]?.record).toEqual({
    type: "article-journal",
    title: "Wool prices",
    volume: "41",
    note: "Seen in Leeds",
    author: [{ family: "Quill", given: "Mara" }],
    issued: { "date-parts": [[2019, 3]] },
  });
});

test("Zotero RDF gives collections, with those around them", async () => {
  expect((await read("a.rdf", ZOTERO_RDF))?.entries).toMatchObject([
    {
      key: "vale2021",
      record: {
        title: "Peat & water",
        "container-title": "Mires",
        volume: "7",
        DOI: "10.5555/peat.7",
        issued: { "date-parts": [[2021, 3, 4]] },
      },
      tags: ["peat", "Bogs", "Thesis"],
      paths: ["files/2/Full Text.pdf"],
    },
  ]);
  expect((await read("a.rdf", ZOTERO_RDF.slice(0, 900)))?.faults[0]?.problem).toMatch(/damaged at line \d+/);
});

test("other text and JSON are not catalogues, and an empty one says so", async () => {
  expect(await read("a.txt", "Cite it as\n@book{a, title = {B}}")).toBeNull();
  expect(await read("a.json", '[{"type": "row", "title": "A"}]')).toBeNull();
  expect((await read("a.bib", "% nothing"))?.faults[0]?.problem).toContain("No entry was found");
  expect((await read("a.bib", "@a{}\n".repeat(100_001)))?.faults[0]?.problem).toContain("100,000 entries");
});

test("a catalogue that was pasted from a page is read as the file would be", async () => {
  const pasted = ENDNOTE_RIS.replace("AU  - World", "AU\u00a0\u00a0–\u00a0World");
  expect(await read("a.ris", pasted)).toEqual(await read("a.ris", ENDNOTE_RIS));
  const fenced = await read(
    "a.json",
    `\`\`\`json\n${ZOTERO_JSON.replace("article-journal", "Article-Journal")}\n\`\`\``,
  );
  expect(fenced?.entries).toEqual((await read("a.json", ZOTERO_JSON))?.entries);
});

test("an accented first name is no particle, and commands of layout are no words", async () => {
  const bib = String.raw`@techreport{a, title = {\mbox{X-ray} peat}, author = {{\'{E}}mile Vale}, year = {{\noopsort{b}}1973}}`;
  expect((await read("a.bib", bib))?.entries[0]?.record).toEqual({
    type: "report",
    title: "X-ray peat",
    author: [{ given: "Émile", family: "Vale" }],
    issued: { "date-parts": [[1973]] },
  });
});
