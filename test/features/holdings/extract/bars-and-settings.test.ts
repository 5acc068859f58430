import { zipSync } from "fflate";
import { expect, test } from "vitest";
import type { Extracted } from "../../../../src/features/holdings/extract/extraction.ts";
import { readSource } from "../../../../src/features/holdings/extract/formats.ts";
import { sourceOf } from "../../../../src/features/holdings/extract/source.ts";

const tex = String.raw;
const copy = async (name: string, content: string | Uint8Array): Promise<string> =>
  ((await readSource(sourceOf(name, Buffer.from(content)))) as Extracted).markdown;
const over = (mark: string): string => `<math><mover><mi>x</mi><mo>${mark}</mo></mover></math>`;

test.each([
  ["<math><mn>1</mn><msup><mn>0</mn><mn>6</mn></msup></math>", "10⁶"],
  ["<math><mn>1</mn><msup><mrow><mn>0</mn></mrow><mi>q</mi></msup></math>", "$10^{q}$"],
  ["<math><mrow><mn>2</mn></mrow><mo>.</mo><msup><mn>5</mn><mi>q</mi></msup></math>", "$2.5^{q}$"],
  ["<math><msup><mn>2</mn><mn>3</mn></msup><mn>4</mn></math>", "2³4"],
  ...["¯", "‾", "_", "―", "\u0304"].map((mark) => [over(mark), tex`$\overline{x}$`]),
  ['0.<span style="text-decoration:overline">27</span>', "0.2\u03057\u0305"],
  ["<style>.m{text-decoration-line:overline}</style><i class=m>x</i> = 4", "*x\u0305* = 4"],
  ['√<span style="border-top:1px solid">2</span>', "√2\u0305"],
])("a web page reads %s as %s", async (body, right) => {
  expect(await copy("a.html", `<p>So ${body}`)).toContain(right);
});

test("an overline is kept in JATS and in Word", async () => {
  const article =
    "<article><front><article-meta/></front><body><p>0.<overline>3</overline></p></body></article>";
  expect(await copy("a.xml", article)).toContain("0.3\u0305");
  const word = tex`<document><body><p><r><t>Mean </t></r><fldSimple instr="EQ \x \to(X)"/></p></body></document>`;
  expect(await copy("a.docx", zipSync({ "word/document.xml": Buffer.from(word) }))).toContain("Mean X\u0305");
});

const list = (inside: string, name = "enumerate"): string => tex`\begin{${name}}\item ${inside}\end{${name}}`;

test.each([
  [tex`\setlist[enumerate]{label=(\roman*)}`, list("Mix"), "- (i) Mix"],
  [
    tex`\setlist[enumerate,2]{label=\Alph*)}\setlist{nosep}`,
    list(`Mix ${list("Stir")}`),
    /^1\. Mix\s+- A\) Stir$/,
  ],
  [tex`\setlist[enumerate]{label*=\arabic*.}`, list(`Mix ${list("Stir")}`), /^1\. Mix\s+- 1\.1\. Stir$/],
  [tex`\setlist[itemize]{label=--}`, list("Mix"), "1. Mix"],
  [tex`\newlist{hyp}{enumerate}{1}\setlist[hyp]{label=H\arabic*}`, list("Mix", "hyp"), "- H1 Mix"],
  ["", tex`\setlist[enumerate]{start=4}\definecolor{a}{rgb}{1,0,0}\mainmatter ${list("Mix")}`, "4. Mix"],
  [
    tex`\newcolumntype{d}{r@{.}l}\newcolumntype{P}[1]{>{\centering}p{#1}}`,
    tex`\begin{tabular}{P{2cm}dl}Arm&\multicolumn{2}{c}{Dose}&N\\A&1&5&20\end{tabular}`,
    /\| Arm \| Dose \| N \|[\s\S]*\| A \| 1\.5 \| 20 \|/,
  ],
  ["", tex`\newcolumntype{C}[1]{>{\centering}p{#1}}Mix`, "Mix"],
  [tex`\DeclareMathOperator{\E}{Exp}`, tex`$\E(x)$`, tex`$\operatorname{Exp}(x)$`],
])("LaTeX with %s reads %s", async (preamble, body, right) => {
  const read = (
    await copy("a.tex", tex`\documentclass{book}${preamble}\begin{document}${body}\end{document}`)
  ).trim();
  if (typeof right === "string") expect(read).toBe(right);
  else expect(read).toMatch(right);
});
