import fc from "fast-check";
import { fromHtml } from "hast-util-from-html";
import { visit } from "unist-util-visit";
import { describe, expect, test } from "vitest";
import { markdownHtml } from "../../../src/base/core/markdown-html.ts";
import { seeded } from "../../support/seeded.ts";

describe("markdownHtml", () => {
  test.each([
    ["*a* <b>c</b>", "<p><em>a</em> &#x3C;b>c&#x3C;/b></p>"],
    ["[a](https://example.org)", '<p><a href="https://example.org" rel="noreferrer">a</a></p>'],
    ["[a](javascript:b()) [c](//example.org) [d](/e)", "<p><span>a</span> <span>c</span> <span>d</span></p>"],
    ["![a](https://example.org/b)", '<p><a href="https://example.org/b" rel="noreferrer">Image: a</a></p>'],
    ["```\na\n```", '<pre tabindex="0"><code>a\n</code></pre>'],
    ["## a\n### b\n###### c", "<h3>a</h3>\n<h4>b</h4>\n<h6>c</h6>"],
  ])("renders %j", (markdown, html) => {
    expect(markdownHtml(markdown)).toBe(html);
  });

  test("shows a task as a mark, and a footnote without ids", () => {
    const html = markdownHtml("- [x] a[^1]\n- [ ] b\n\n[^1]: The note");
    expect(html).toMatch(/☑ a.*☐ b.*The note/s);
    expect(html).not.toMatch(/<input| id=/);
  });

  test("links where the caller says, but never inside a link or a block of code", () => {
    const options = {
      headingLevel: 2,
      linkFor: (url: string) => (url === "x" ? "/x" : null),
      linkForCode: () => "/p",
    };
    expect(markdownHtml("# [`a`](x) `b`", options)).toBe(
      '<h2><a href="/x"><code>a</code></a> <a href="/p" class="pointer">b</a></h2>',
    );
    expect(markdownHtml("    b", options)).not.toContain("<a");
  });

  test("makes nothing that runs or loads, whatever it is given", () => {
    const pieces = [
      "<script>",
      "<img src=x onerror=a>",
      "![",
      "[",
      "](",
      ")",
      "]: ",
      "javascript:a",
      "https://a.b",
      '"',
      "`",
      "\n",
      "\n\n",
      "<",
      ">",
      "- [x] ",
      "a",
    ];
    const property = fc.property(
      fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 }),
      (markdown) => {
        visit(fromHtml(markdownHtml(markdown), { fragment: true }), "element", ({ tagName, properties }) => {
          expect(tagName).toMatch(/^(p|a|span|code|pre|ul|li|blockquote|br|h\d)$/);
          expect(Object.keys(properties).filter((name) => /^(on|src|style)/.test(name))).toEqual([]);
          expect(properties.href ?? "https://").toMatch(/^https:\/\//);
        });
      },
    );
    fc.assert(property, seeded(9, 200));
  });
});
