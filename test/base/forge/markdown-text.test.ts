import fc from "fast-check";
import { toString as textOf } from "mdast-util-to-string";
import { describe, expect, test } from "vitest";
import { clip, code, plain, quote } from "../../../src/base/core/markdown-text.ts";
import { nodesOf, parseMarkdown } from "../../../src/base/forge/markdown-tree.ts";
import { seeded } from "../../support/seeded.ts";

const PIECES = [..."\\`*_~[]()<>|&#!-+=:$. \nab1é", "&amp;", "1.", "<b>", "http://a.b/", "www.a.b", "    "];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));
const SEEDED = seeded(7, 400);
const flat = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The kinds of node in some Markdown. A bare address may link, since it reads the same. */
function kinds(markdown: string): string[] {
  const types = nodesOf(parseMarkdown(markdown)).map((node) =>
    node.type === "link" && node.url.endsWith(textOf(node)) ? "text" : node.type,
  );
  return [...new Set(types)].filter((type) => type !== "root" && type !== "text" && type !== "paragraph");
}

describe("plain", () => {
  test.each([
    "Sleep (2nd ed.), p < 0.05 & n=12!",
    "snake_case, 2 * 3, C:\\notes, #4, -5°, $9",
    "https://doi.org/10.1/a_b",
  ])("leaves %j alone", (text) => expect(plain(text)).toBe(text));

  test("reads the same and does nothing, alone or in a table cell", () => {
    fc.assert(
      fc.property(hostile, (text) => {
        expect([textOf(parseMarkdown(plain(text))), kinds(plain(text))]).toEqual([flat(text), []]);
        const cells = nodesOf(parseMarkdown(`| ${plain(text)} | b |\n|-|-|`)).filter(
          ({ type }) => type === "tableCell",
        );
        expect(cells.map((cell) => textOf(cell))).toEqual([flat(text), "b"]);
      }),
      SEEDED,
    );
  });

  test("stays inside a link's label", () => {
    fc.assert(
      fc.property(hostile, (text) => {
        const link = nodesOf(parseMarkdown(`[${plain(text)}](target)`))[2];
        expect([link, textOf(link)]).toMatchObject([{ url: "target" }, flat(text)]);
      }),
      SEEDED,
    );
  });

  test("drops controls and direction overrides", () => expect(plain("a\u001b\u202eb\tc")).toBe("ab c"));
});

test("code is one span holding the text", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const value = flat(text) || " ";
      expect(parseMarkdown(code(text)).children).toMatchObject([
        { children: [{ type: "inlineCode", value }] },
      ]);
    }),
    SEEDED,
  );
});

test("quote is one inert block quote that keeps its paragraphs", () => {
  expect(quote("One\r\n\r\n\r\n# Two\n")).toBe("> One\n>\n> \\# Two");
  fc.assert(
    fc.property(hostile, (text) => {
      expect([parseMarkdown(quote(text)).children.length, kinds(quote(text))]).toEqual([1, ["blockquote"]]);
    }),
    SEEDED,
  );
});

test.each([
  ["short\ntext", 10, "short text"],
  ["caffeine delays, sleep onset", 20, "caffeine delays…"],
  ["咖啡因延长入睡时间", 5, "咖啡因延…"],
  ["😀😀😀😀", 3, "😀😀…"],
  ["cafe\u0301s and more", 5, "caf…"],
  ["anything", 0, ""],
])("clip(%j, %i) is %j", (text, most, clipped) => expect(clip(text, most)).toBe(clipped));
