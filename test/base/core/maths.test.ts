import { fromHtml } from "hast-util-from-html";
import { selectAll } from "hast-util-select";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { markdownHtml } from "../../../src/base/core/markdown-html.ts";
import { transcriptHtml } from "../../../src/features/history/export/html.ts";
import { DISPLAYED, FORMULAS, settingsOf } from "../../support/writings.ts";

const read = (markdown: string, selector: string): string[] =>
  selectAll(selector, fromHtml(markdownHtml(markdown))).map((node) => textOf(node));

test.each(FORMULAS)("%s is typeset wherever it stands", (formula) => {
  for (const markdown of settingsOf(formula)) expect(read(markdown, "math annotation")).toEqual([formula]);
});

test("only $$ and \\[ are set apart, and they can be scrolled by keyboard", () => {
  const markdown = String.raw`$a^2$ $$b^2$$ \(c^2\) \[d^2\]`;
  expect(read(markdown, "msup > mi")).toEqual(["a", "b", "c", "d"]);
  expect(read(markdown, ".displayed[tabindex] mi")).toEqual(["b", "d"]);
  for (const formula of DISPLAYED) expect(read(formula.replace(/^/gm, "> "), "mtr")).toHaveLength(2);
});

test.each([
  [String.raw`\overline{AB}`, ".tml-overline"],
  [String.raw`\boldsymbol{\beta x}`, ".maths-bold"],
  [String.raw`\boxed{x}`, ".tml-fbox"],
  [String.raw`\cancel{x}`, ".upstrike"],
  [String.raw`\begin{array}{l|r}a&b\end{array}`, ".maths-rule-right"],
  [String.raw`\begin{align}a&=b \label{one}\tag{1}\end{align}`, ".tml-left"],
  [
    String.raw`\color{red}\hat\beta' \vec v \mathcal L \widehat{xy} \mathbb E \sqrt[3]{x} \! \binom12`,
    "mroot",
  ],
  [
    String.raw`\underbrace{a}_b \xrightarrow{c} \ce{H2O} \not= \operatorname{Var} \left(\frac12\right)`,
    "mfrac",
  ],
  ["5% + y", "mi"],
])("%s needs no inline style", (tex, selector) => {
  expect(read(`$$${tex}$$`, `math ${selector}`)).not.toEqual([]);
  expect(read(`$$${tex}$$`, "[style], [id]")).toEqual([]);
});

test.each([
  "$5 or $6",
  "$5-$10",
  "US$5 and $6",
  "5$-10$",
  "$5k-$ 10k",
  "from $$ to $$$",
  String.raw`$\frac{1}{$ and $\nonsense x$`,
  String.raw`$\href{https://example.org}{x}$ $\url{a}$ $\ref{a}$ $\includegraphics{a.png}$`,
  String.raw`$\style{position:fixed}{x}$ $\class{masthead}{x}$ $\id{main}{x}$`,
  String.raw`$\def\a{\a\a}\a$ $\newcommand{\a}{b}\a$ $$\begin{alignedat}{999999999}a\end{alignedat}$$`,
  `$${"{".repeat(4000)}x${"}".repeat(4000)}$`,
])("%.60s stays as it was written", (text) => {
  expect(read(text, "p")).toEqual([text]);
  expect(read(text, "p *")).toEqual([]);
});

test("code stays code, and text in a formula stays text", () => {
  expect(read("`$x^2$`\n\n```\n$$x^2$$\n```\n\n    \\(x^2\\)", "math")).toEqual([]);
  expect(read(String.raw`$\text{<script>"a"</script>}$`, "mtext, script")).toEqual(['<script>"a"</script>']);
});

test("a highlight that ends inside a formula takes in all of it", () => {
  expect(markdownHtml("\ufdd0So $x^\ufdd12$ is")).toMatch(/^<p>\ufdd0So <span[^\ufdd1]*<\/span>\ufdd1 is/);
});

test("a saved page has its formulas, and their style", () => {
  const turn = {
    id: "t1",
    speaker: "A",
    byPerson: true,
    details: "",
    body: "$x^2$",
    passages: [],
    score: "",
  };
  const page = transcriptHtml({ id: "c1", title: "T", summary: "", personal: 0, turns: [turn] });
  expect(page).toMatch(/\.maths\.displayed \{.*<msup>/s);
});
