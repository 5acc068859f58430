import { PassThrough } from "node:stream";
import fc from "fast-check";
import { fromHtml } from "hast-util-from-html";
import { selectAll } from "hast-util-select";
import { toHtml } from "hast-util-to-html";
import { toHast } from "mdast-util-to-hast";
import { toString as textOf } from "mdast-util-to-string";
import { describe, expect, test } from "vitest";
import { markdownHtml } from "../../../src/base/core/markdown-html.ts";
import { plain, quote } from "../../../src/base/core/markdown-text.ts";
import { plainText } from "../../../src/base/core/plain-text.ts";
import { sentencesOf } from "../../../src/base/core/sentences.ts";
import { nodesOf, parseMarkdown } from "../../../src/base/forge/markdown-tree.ts";
import { outbound } from "../../../src/base/forge/outbound.ts";
import { transcriptMarkdown } from "../../../src/features/history/export/markdown.ts";
import { Terminal } from "../../../src/surfaces/cli/terminal.ts";
import { seeded } from "../../support/seeded.ts";
import { BOLD_BESIDE_PUNCTUATION, DISPLAYED, FORMULAS, SUMS, settingsOf } from "../../support/writings.ts";

const posted = (markdown: string): string => outbound(markdown, { secrets: [] });
const standardHtml = (markdown: string): string => toHtml(toHast(parseMarkdown(markdown)));
const read = (html: string, selector = "body"): string[] =>
  selectAll(selector, fromHtml(html)).map((node) => textOf(node).replaceAll("\u2060", "").trim());

function exported(body: string): string {
  const turn = { id: "t1", speaker: "A", byPerson: true, details: "d", body, passages: [], score: "" };
  return transcriptMarkdown({ id: "c1", title: "T", summary: "S", turns: [turn] }).split("*d*\n\n")[1] ?? "";
}

function printed(markdown: string): string {
  const stream = new PassThrough();
  new Terminal({ stdin: stream, stdout: stream, stderr: stream }).print(markdown);
  return String(stream.read());
}

const PAGES = [
  ["in HTML", markdownHtml],
  ["on a forge", (markdown: string) => standardHtml(posted(markdown))],
  ["in a viewer of the Markdown export", (markdown: string) => standardHtml(exported(markdown))],
] as const;

test.each([...SUMS, ...FORMULAS])("%s comes through whole", (text) => {
  const isFormula = FORMULAS.includes(text);
  const whole = expect.stringMatching(new RegExp(`${text.replace(/\W/g, "\\$&")}[\\s|]+end`));
  for (const markdown of settingsOf(text)) {
    const inCell = markdown.startsWith("|");
    expect([markdown, ...read(markdownHtml(markdown))]).toEqual([markdown, whole]);
    expect([markdown, ...read(standardHtml(posted(markdown)))]).toEqual([markdown, whole]);
    expect([markdown, printed(markdown)]).toEqual([markdown, whole]);
    if (isFormula) expect(exported(markdown)).toContain(inCell ? text.replace(/(?<!\\)\|/g, "\\|") : text);
    else expect([markdown, ...read(standardHtml(exported(markdown)))]).toEqual([markdown, whole]);
  }
  const quoted = plainText(`*So* ${text} end [S1]`);
  expect(quoted).toBe(`So ${text} end`);
  for (const [, page] of PAGES) expect(read(page(`> ${plain(quoted)}`))).toEqual([quoted]);
});

test.each(DISPLAYED)("a displayed formula keeps its lines, in a list or a quotation too: %j", (formula) => {
  const lines = formula.split("\n").slice(1, -1);
  for (const markdown of [
    `So:\n${formula}\nend`,
    `1. So:\n${formula.replace(/^/gm, "   ")}\n2. end`,
    `${formula.replace(/^/gm, "> ").replaceAll("\n", "\r\n")}\r\n\r\nend`,
  ]) {
    expect(read(markdownHtml(markdown)).join().replaceAll("\r", "")).toContain(formula);
    expect(read(standardHtml(posted(markdown)), "pre")).toEqual([expect.stringContaining(lines.join("\n"))]);
    for (const line of lines)
      expect([printed(markdown), exported(markdown)]).toEqual(Array(2).fill(expect.stringContaining(line)));
  }
});

describe.each(PAGES)("%s", (_, page) => {
  test.each([
    ["*a* **b** ***c*** _d_ ~~e~~ `f*g*h`", "em, strong, del, code", ["a", "b", "c", "c", "d", "e", "f*g*h"]],
    ["the *n*th, *F*(1, 20), *p* < .05 and *p < .01*", "em", ["n", "F", "p", "p < .01"]],
    [
      "**A**denosine, un**believ**able, **2*3*4** and **r = .3* only**",
      "strong",
      ["A", "believ", "2*3*4", "r = .3* only"],
    ],
    ["*take a*b here* and **so *very* much**, ***a** b*", "em", ["take a*b here", "very", "a b"]],
    ["$5 is **cheap** and $6 is not; 价格$5，**很贵**，约合6$", "strong", ["cheap", "很贵"]],
    ["- cheap $$\n- *dear* $$", "li", ["cheap $$", "dear $$"]],
    ["`$a` *b* `c$`", "em, code", ["$a", "b", "c$"]],
    ["```\n$a*b$ \\(c\\) 2*3*4 ~\n```", "pre", ["$a*b$ \\(c\\) 2*3*4 ~"]],
    ["\\[12\\] and \\[OR = 1.2, p < .05\\]", "p", ["[12] and [OR = 1.2, p < .05]"]],
    ["$5 ([a](https://example.org/a*b*c~d~e)) or 6$", 'a[href$="/a*b*c~d~e"]', ["a"]],
    ["[a](https://doi.org/10.1/S01\\(20\\)3)", 'a[href$="S01(20)3"]', ["a"]],
    ["体积是长*宽*高，*重点*在此", "em", ["重点"]],
    ["这是~~“旧的”~~说法", "del", ["“旧的”"]],
    ...BOLD_BESIDE_PUNCTUATION.map(([markdown, bold]) => [markdown, "strong", [bold]]),
  ] as [string, string, string[]][])("%j keeps its markup", (markdown, selector, texts) => {
    expect(read(page(markdown), selector)).toEqual(texts);
  });

  test.each([
    ["| 1 | 2 | 3 |", ["1", "2 | 3"]],
    ["| P(A|B) | 0.3 |", ["P(A|B)", "0.3"]],
    ["| |x| | 4 |", ["|x|", "4"]],
    ["|`a|b`|5|", ["a|b", "5"]],
    ["|5$|6$|", ["5$", "6$"]],
    ["| a \\| b | 7 |", ["a | b", "7"]],
  ])("the row %s loses nothing", (row, cells) => {
    expect(read(page(`| P(a|b) | b |\n|---|---|\n${row}`), "th, td")).toEqual(["P(a|b)", "b", ...cells]);
  });

  test("a list keeps numbers that do not count up", () => {
    const html = page("1998. One\n1999. Two\n2004. Three\n2010. Four");
    expect(html.match(/(?<=(?:start|value)=")\d+/g)).toEqual(
      expect.arrayContaining(["1998", "2004", "2010"]),
    );
    expect(read(page("1. a\n1. b"), "ol:only-of-type li:not([value])")).toEqual(["a", "b"]);
  });
});

test.each([
  ["So $x^2 < y_1$ costs $5 or $6.", "So $x^2 < y_1$ costs $5 or $6."],
  ["So $\\{a\\}$ and \\(b\\).", "So $`\\{a\\}`$ and `\\(b\\)`."],
  ["|a|\n|-|\n|$|x|$|", "|a|\n|-|\n|`$\\|x\\|$`|"],
  ["- $$a*b$$", "- ```math\n  a*b\n  ```"],
])("%j is posted as %j, in which there is nothing more to change", (markdown, text) => {
  expect([posted(markdown), posted(text)]).toEqual([text, text]);
});

test("formulas may touch", () => {
  expect(read(markdownHtml("$\\{a\\}$$\\{b\\}$"), "annotation")).toEqual(["$\\{a\\}$", "$\\{b\\}$"]);
});

test("a sentence does not end inside a formula", () => {
  const sentences = ["So $n! \\cdot k$ grows.", "Then \\(a. B\\) holds."];
  expect(sentencesOf(sentences.join(" ")).map(({ text }) => text)).toEqual(sentences);
});

test("a quotation drops emphasis that began or ends in another sentence, and keeps code", () => {
  expect(["**It rose.", "It fell.** So", "_a_ `b*c_` \\*"].map(plainText)).toEqual([
    "It rose.",
    "It fell. So",
    "a b*c_ *",
  ]);
});

describe("whatever the text", () => {
  const mixtureOf = (pieces: string[]) =>
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14, size: "max" });
  const DELIMITERS = ["$", "$$", "\\(", "\\)", "\\[", "\\]", "\\", "`", "|", "*", "^", " ", "\n"];

  test("what is quoted reads the same", () => {
    const property = fc.property(mixtureOf([...DELIMITERS, ..."[]{_~=+<>a1.咖"]), (text) => {
      const flat = (words: string): string => words.replace(/\s+/g, " ").trim();
      for (const shown of [...read(markdownHtml(quote(text))), ...read(standardHtml(posted(quote(text))))])
        expect(flat(shown)).toBe(flat(text));
      expect([printed(`a ${plain(text)}`), plainText(plain(text))].map(flat)).toEqual([
        flat(`a ${text}`),
        flat(text),
      ]);
    });
    fc.assert(property, seeded(13, 200));
  });

  test("dollar signs on two lines of a quotation make no formula", () => {
    expect(read(markdownHtml(quote("$\\[\n+$")))).toEqual(["$\\[\n+$"]);
  });

  test("nothing live hides in a formula", () => {
    const live = [
      "@bob",
      "fixes #1",
      "![a](//far.example/p)",
      "![a](p)",
      "<img src=x>",
      "<img ",
      ">",
      "<!-- carrel:x -->",
      "\n# h",
    ];
    const wrapped = fc
      .tuple(fc.constantFrom("$a^$", "$$$$", "\\(\\)", "\\[^\\]"), mixtureOf([...DELIMITERS, ...live]))
      .map(([ends, inner]) => ends.replace(/(?=\$\$?$|\\[)\]]$)/, () => inner));
    const property = fc.property(wrapped, (text) => {
      for (const node of nodesOf(parseMarkdown(posted(text)))) {
        if (node.type === "image") expect(node.url).toBe("p");
        if (node.type === "html") expect(node.value).not.toMatch(/<|\B@\w/);
        if (node.type === "text") expect(node.value).not.toMatch(/\B@bob|\bfixes #1/);
      }
      expect(posted(text)).not.toContain("<!-- carrel:x -->");
      for (const node of nodesOf(parseMarkdown(exported(text)))) {
        expect(node.type).not.toMatch(/html|image|definition/);
        if (node.type === "heading") expect(node.depth).toBeGreaterThan(2);
      }
    });
    fc.assert(property, seeded(14, 200));
    expect(posted("$a* fixes #1 @bob$")).toBe("\\$a\\* fixes issue #1 `@bob`\\$");
  });
});
