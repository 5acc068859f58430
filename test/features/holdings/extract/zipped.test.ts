import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import { read } from "./reading.ts";

function zipOf(parts: Record<string, string>): Buffer {
  const files = Object.entries(parts).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 0 }));
}

const BOOK = {
  mimetype: "application/epub+zip",
  "META-INF/container.xml":
    '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
  "b/book.opf": `<package><metadata><dc:title>Tides</dc:title><dc:creator>Mary Somerville</dc:creator>
    <dc:date>1834</dc:date><dc:identifier>urn:isbn:9780306406157</dc:identifier></metadata>
    <manifest><item id="n" href="notes.xhtml"/><item id="c" href="the%20ebb.xhtml"/></manifest>
    <spine><itemref idref="c"/><itemref idref="n"/></spine></package>`,
  "b/notes.xhtml":
    '<html><body><p>Finis</p><aside epub:type="endnote" id="a"><p>At Leith.</p></aside></body></html>',
  "b/the ebb.xhtml": `<html><head><title/><link rel="stylesheet" href="s.css"/></head><body><h1>The ebb</h1>
    <p>It fell.<a epub:type="noteref" href="notes.xhtml#a">7</a></p><p class="off">Unseen</p></body></html>`,
  "b/s.css": ".off { display: none }",
};

const run = (text: string, look = ""): string => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs: string, look = ""): string => `<w:p><w:pPr>${look}</w:pPr>${runs}</w:p>`;
const item = (text: string, depth: number): string =>
  paragraph(run(text), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr>`);
const row = (...cells: string[]): string =>
  `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join("")}</w:tr>`;

const DOCUMENT = {
  "word/document.xml": `<w:document><w:body>${paragraph(run("Tides"), '<w:pStyle w:val="Titel"/>')}
    ${paragraph(`${run("It ")}${run("fe", "<w:i/>")}${run("ll", "<w:i/>")}${run("hidden", "<w:vanish/>")}
      ${run("styled away", '<w:rStyle w:val="Off"/>')}<w:del>${run("struck")}</w:del><w:ins>${run(" fast.")}</w:ins>
      <w:r><w:footnoteReference w:id="2"/></w:r>`)}
    ${item("Ebb", 0)}${item("Slack", 1)}${item("Flood", 0)}<w:tbl>${row("Port", "Feet")}${row("Leith", "12")}</w:tbl>
    </w:body></w:document>`,
  "word/styles.xml": `<w:styles><w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
    <w:style w:styleId="Off"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>`,
  "word/numbering.xml": `<w:numbering><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum></w:numbering>`,
  "word/footnotes.xml": `<w:footnotes><w:footnote w:id="2">${paragraph(run("At Leith."))}</w:footnote>
    <w:footnote w:id="3">${paragraph(run("Unmarked"))}</w:footnote></w:footnotes>`,
};

describe("an EPUB book", () => {
  test("is read in the order of its spine, with its notes and its description", async () => {
    expect(await read("tides.epub", zipOf(BOOK))).toMatchObject({
      markdown: "# The ebb\n\nIt fell.[^1]\n\nFinis\n\n[^1]: At Leith.\n",
      title: "Tides",
      authors: ["Mary Somerville"],
      year: 1834,
      fields: { isbn: "9780306406157" },
    });
    expect((await read("tides.pdf", zipOf(BOOK))).flags).toEqual(["misnamed"]);
  });

  test("says when its chapters are locked", async () => {
    const lock = '<encryption><CipherReference URI="b/notes.xhtml"/></encryption>';
    const locked = zipOf({ ...BOOK, "META-INF/encryption.xml": lock });
    expect(await extract("a.epub", locked)).toMatchObject({ flag: "encrypted" });
  });
});

describe("a Word document", () => {
  test("keeps its headings, lists, tables and notes, and leaves out what is hidden or struck", async () => {
    const { markdown, title } = await read("tides.docx", zipOf(DOCUMENT));
    expect(title).toBe("Tides");
    expect(markdown.trimEnd().split("\n\n")).toEqual([
      "# Tides",
      "It *fell* fast.[^1]",
      "1. Ebb\n   - Slack\n2. Flood",
      "| Port | Feet |\n| - | - |\n| Leith | 12 |",
      "[^1]: At Leith.",
    ]);
  });

  test("that would unpack to gigabytes is refused", async () => {
    const bomb = zipOf(DOCUMENT);
    const declaredSizeAt = bomb.indexOf("PK\x01\x02") + 24;
    bomb.writeUInt32LE(2 ** 31, declaredSizeAt);
    expect(await extract("a.docx", bomb)).toMatchObject({
      flag: "over-limit",
      reason: expect.stringMatching(/unpack/),
    });
  });
});
