import { zipSync } from "fflate";
import { expect, test } from "vitest";
import type { Extracted, Extraction } from "../../../../src/features/holdings/extract/extraction.ts";
import { readJats } from "../../../../src/features/holdings/extract/jats/jats.ts";
import { readLatex } from "../../../../src/features/holdings/extract/latex/latex.ts";
import { readHtml } from "../../../../src/features/holdings/extract/markup/html.ts";
import { readDocx } from "../../../../src/features/holdings/extract/zipped/docx.ts";

const copy = (read: Extraction): string => (read as Extracted).markdown.trim();
const tex = String.raw;
const row = (cell: string): string =>
  `<table><tr><th>Arm<th>Drug<th>Placebo<tr><td>Bleed${cell}<td>22</table>`;
const tabular = (preamble: string, rows: string): string =>
  tex`\begin{tabular}{${preamble}}${rows}\end{tabular}`;
const list = (options: string, items: string): string =>
  tex`\begin{enumerate}${options}${items}\end{enumerate}`;

test.each([
  [row('<td style="visibility:hidden">0'), "| Bleed | | 22 |"],
  [row('<td aria-hidden="true">—'), "| Bleed | — | 22 |"],
  [row('<td style="display:none">0<td>1'), "| Bleed | 1 | 22 |"],
  [
    'p <u>&lt;</u> 0.05, 5 <span style="text-decoration:underline">+</span> 2, <u>a + b</u>',
    "p ≤ 0.05, 5 ± 2, a + b",
  ],
  [
    tex`<style>.n::before{content:"\2212"}.n:after{content:"%"}</style>by <span class=n>4.2</span>`,
    "by −4.2%",
  ],
  ['<style>li::before{content:"–"}</style><ul><li>5 mg</ul>', "- 5 mg"],
  ['5<span><svg><path d="M0 4h9"/></svg></span>3', "5\ufffd3"],
  ['5 <img src="mu.gif" alt="">g', "5 \ufffdg"],
  ['See <a href="#x">table 2<svg></svg></a> and <img alt="" class="icon">3 more', "See table 2 and 3 more"],
])("a web page reads %s as %s", (body, right) => {
  expect(copy(readHtml(Buffer.from(`<!doctype html><body>${body}`)))).toContain(right);
});

test.each([
  [
    tex`10$^6$ at $-$20$^\circ$C, 2$\times$10$^{-3}$, \textminus 4, $-$0.35`,
    "10⁶ at −20°C, 2×10⁻³, −4, −0.35",
  ],
  [tex`10$^{1.5}$ and 2$\frac{1}{2}$`, tex`10$^{1.5}$ and 2 $\frac{1}{2}$`],
  [tex`p \underline{$<$} 0.05`, "p ≤ 0.05"],
  [
    tabular(
      tex`l r@{.}l r@{$\pm$}l`,
      tex`Arm&\multicolumn{2}{c}{Drug}&\multicolumn{2}{c}{Placebo}\\ Pain & $-$12 & 5 & 3.1&0.2\\ None&&&1&2`,
    ),
    "| Arm | Drug | Placebo |\n| - | - | - |\n| Pain | −12.5 | 3.1±0.2 |\n| None | | 1±2 |",
  ],
  [tabular(tex`>{$}l<{$}*{2}{r@{--}l}r<{\%}`, "a&1&2&3&4&5"), "| a | 1–2 | 3–4 | 5% |"],
  [
    tabular(tex`@{\extracolsep{\fill}}>{\raggedright\arraybackslash}p{2cm}@{\hskip 1.5em}r@{}`, "1&2"),
    "| 1 | 2 |",
  ],
  [list("", tex`\setcounter{enumi}{3}\item a\addtocounter{enumi}{2}\item b`), "4. a\n\n<!-- -->\n\n7. b"],
  [list(tex`[label=(\roman*),start=3]`, tex`\item a`), "(iii) a"],
  [
    tex`\renewcommand{\theenumi}{\Roman{enumi}}\begin{document}${list("", tex`\item a`)}\end{document}`,
    "- I. a",
  ],
  [list("[A)]", tex`\item a\item[x] b\item c`), "- A) a\n- x b\n- B) c"],
  [list("", tex`\item a ${list("", tex`\item b`)}`), "(a) b"],
  [`${list("", tex`\item a`)} So ${list("[resume]", tex`\item b`)}`, "2. b"],
  [list("", tex`\setcounter{enumi}{\value{kept}}\item a`), "\ufffd. a"],
])("LaTeX reads %s as %s", (source, right) => {
  expect(copy(readLatex(Buffer.from(source)))).toContain(right);
});

const item = "<list-item><p>x</p></list-item>";
test.each([
  [
    "<p>p <inline-graphic/> 0.05, 5 <private-char><glyph-ref/></private-char>g</p>",
    "p \ufffd 0.05, 5 \ufffdg",
  ],
  [
    "<p>5 <inline-graphic><alt-text>μ</alt-text></inline-graphic>g <underline>+</underline> 2</p>",
    "5 μg ± 2",
  ],
  ["<p>So <inline-formula><alternatives><graphic/></alternatives></inline-formula></p>", "So \ufffd"],
  ["<fig><graphic/></fig>", "(Picture)"],
  [`<list list-type="roman-lower">${item}${item}</list>`, "- i. x\n\n- ii. x"],
  ['<list list-type="order"><list-item><label>(4)</label><p>x</p></list-item></list>', "- (4) x"],
  [
    `<list id="a" list-type="order">${item}</list><p>So</p><list continued-from="a" list-type="order">${item}</list>`,
    "2. x",
  ],
])("JATS reads %s as %s", (body, right) => {
  const article = `<article><front><article-meta/></front><body>${body}</body></article>`;
  expect(copy(readJats(Buffer.from(article)))).toContain(right);
});

test("Word reads a sign that is underlined alone as the sign that was meant", () => {
  const r = (words: string, line = "none"): string =>
    `<w:r><w:rPr><w:u w:val="${line}"/></w:rPr><w:t>${words}</w:t></w:r>`;
  const u = (words: string): string => r(words, "single");
  const runs = [r("n "), u("&gt;"), r(" 5"), u(" + "), r("2 in "), u("A "), u("+"), u(" B"), r(" "), r("+")];
  const xml = `<w:document><w:body><w:p>${runs.join("")}</w:p></w:body></w:document>`;
  const file = zipSync({ "word/document.xml": new Uint8Array(Buffer.from(xml)) });
  expect(copy(readDocx(Buffer.from(file)))).toBe("n ≥ 5 ± 2 in A + B +");
});
