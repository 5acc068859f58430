import { expect, test } from "vitest";
import { readSource } from "../../../../src/features/holdings/extract/formats.ts";
import { sourceOf } from "../../../../src/features/holdings/extract/source.ts";

async function read(name: string, content: string) {
  const extraction = await readSource(sourceOf(name, Buffer.from(content)));
  if (!extraction.readable) throw new Error(extraction.reason);
  return extraction;
}

test("a LaTeX source is read as it would be printed", async () => {
  const source = String.raw`\documentclass{article}
\newcommand{\dose}[1]{#1\,\textmu g}
\title{Frost \& fleece\thanks{Funded.}}
\author{Mara Quill$^1$\\ Dunmore \and J\"org Stra\ss er}
\begin{document}
% It had no effect.
We gave \dose{50} at \SI{-20}{\celsius} to 40\% \iffalse never \fi of them, \url{a.example/b%20c} says.

Then \odd{7} more.
\begin{table}\begin{tabular}{lrr} Arm & Drug & Placebo\\ \multicolumn{2}{c}{None} & 4\end{tabular}\caption{Deaths}\end{table}
\end{document}`;
  const { title, authors, markdown } = await read("a.tex", source.replaceAll("\n", "\r\n"));
  expect([title, ...authors]).toEqual(["Frost & fleece", "Mara Quill", "Jörg Straßer"]);
  expect(markdown).toContain(
    "We gave 50 µg at -20 °C to 40% of them, a.example/b%20c says.\n\nThen \\odd{7} more.",
  );
  expect(markdown).toMatch(/Deaths\n\n\| Arm \| Drug \| Placebo \|\n.*\n\| None \|[^|]*\| 4 \|/);
  expect(markdown).not.toContain("no effect");
});

test("LaTeX that stops short, or expands without end, is refused", async () => {
  await expect(read("a.tex", "\\begin{document} Frost")).rejects.toThrow("does not end");
  await expect(read("a.tex", `\\def\\a{${"\\a".repeat(40)}}\\a`)).rejects.toThrow("never stop");
});

test("a JATS article has its own DOI, and its numbers stay apart", async () => {
  const { title, authors, year, fields, markdown } = await read(
    "a.xml",
    `<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD" "a.dtd"><article><front><article-meta>
    <article-id pub-id-type="doi">10.5555/own.1</article-id><title-group><article-title>Tides</article-title></title-group>
    <contrib-group><contrib><name><surname>Vale</surname><given-names>Nora</given-names></name></contrib></contrib-group>
    <pub-date><year>2021</year></pub-date></article-meta></front><body><sec><title>Results</title>
    <p>10<sup>6</sup> cells at &minus;20 in 2003<xref ref-type="bibr">4</xref>.<table-wrap><label>Table 1</label>
    <caption><p>Deaths</p></caption><table><tr><th>Arm</th><th>n</th></tr><tr><td>Drug</td><td>3</td></tr></table>
    <table-wrap-foot><p>Counted twice.</p></table-wrap-foot></table-wrap></p></sec></body></article>`,
  );
  expect([title, authors, year, fields.doi]).toEqual(["Tides", ["Nora Vale"], 2021, "10.5555/own.1"]);
  expect(markdown).toMatch(/## Results\n\n10⁶ cells at −20 in 2003\\?\[4\]\.\n\nTable 1 Deaths\n\n\| Arm/);
  expect(markdown).toContain("| Drug | 3 |\n\nCounted twice.");
});

test("a raised dash between two references of a JATS article is no exponent", async () => {
  const marks = '<xref ref-type="bibr">3</xref><sup>-</sup><xref ref-type="bibr">6</xref>';
  const { markdown } = await read(
    "a.nxml",
    `<article><front><article-meta></article-meta></front><body><p>Ice is used.${marks}</p></body></article>`,
  );
  expect(markdown.replaceAll("\\", "")).toContain("Ice is used.[3]-[6]");
});

test.each([
  ["[[Grass|Marram]] and [[People/Tom Reed]] at ==two==. ^key1", "Marram and Tom Reed at two."],
  ["It grew. %% It\n\ndied. %%", "It grew. <!-- %% It died. %% -->"],
  ["`[[a]]` x[[i]] [[1]](b) a == b == c, 10 ^3", "`[[a]]` x[[i]] [[1]](b) a == b == c, 10 ^3"],
])("the Obsidian note %j reads as %j", async (written, shown) => {
  const note = await read("a.md", `---\nauthor: [[Nora Vale]]\n---\n${written}`);
  expect([note.markdown, note.authors]).toEqual([`${shown}\n`, ["Nora Vale"]]);
});

test("a file that the preamble lacks leaves a mark", async () => {
  const source = String.raw`\documentclass{article}\input{results}\begin{document}We gave \dose.\end{document}`;
  const { markdown, flags } = await read("a.tex", source);
  expect(markdown).toContain("(The file results is included here. Its text is not in this copy.)");
  expect(flags).toEqual(["includes-files"]);
});
