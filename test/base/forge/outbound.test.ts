import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { nodesOf, parseMarkdown } from "../../../src/base/forge/markdown-tree.ts";
import { bodyOf, fit, outbound } from "../../../src/base/forge/outbound.ts";
import { seeded } from "../../support/seeded.ts";

const secrets = ["hunter2_*hunter2"];
const filter = (text: string): string => outbound(text, { secrets });
const FAR = "https://far.example/p.png";

describe("the outbound filter", () => {
  test.each([
    "# Title\r\n\r\n*  odd   spacing  \r\n+ __bold__ &copy; a < b\n\n| a | b |\n|:-|-:|\n| 1 | 2 |\n",
    "Refs #4. We fixed the dose; see #5. A prefix #6.",
    "Write to ada@example.org or see https://example.org/@ada and <https://example.org/fix:#1>.",
    "`@bob` and `<b>`\n\n```html\n<img src=x> @bob fixes #1\n```",
    "<details><summary>More</summary>\n\nText<br>more <sub>86%</sub>\n\n</details>",
    '```mermaid\n%%{init: {"theme": "neutral"}}%%\ngraph LR\n  a["caffeine<br>dose"] -->|causes| b\n  b <--> c\n```',
    "[a paper][1] and a note[^n] and ![a plot](figures/plot.png)\n\n[1]: https://example.org\n\n[^n]: Note.",
    "a risk-assessment-of-the-whole-2024-cohort and sk-learn-style-estimators-of-all-kinds",
  ])("keeps %j as written", (text) => expect(filter(text)).toBe(text));

  test.each([
    ["Ask @bob, @org/team-a or _@eve_.", "Ask `@bob`, `@org/team-a` or _`@eve`_."],
    ["\\@bob &#64;eve &commat;kim @&#97;l", "`@bob` `@eve` `@kim` `@al`"],
    ["a ` stray @bob", "a ` stray ``@bob``"],
    ["`x`@bob", "`x` `@bob`"],
    ["> one\n> @bob", "> one\n> `@bob`"],
    ["@<!-- -->bob", "`@bob`"],
    ["<summary>@bob &#64eve</summary>", "<summary>@&#8288;bob @&#8288;eve</summary>"],
    ["Fixes #1, CLOSED: a/b#2, resolve GH-3", "Fixes issue #1, CLOSED issue: a/b#2, resolve issue GH-3"],
    ["**Fixes** [#1](x), fixes &#35;2", "**Fixes issue** [#1](x), fixes issue \\#2"],
    ["closes https://github.com/a/b/issues/4", "closes issue https://github.com/a/b/issues/4"],
    [`![a *plot*](${FAR}) ![](//far.example/p)`, "(image removed: a plot) (image removed)"],
    [`[![x](${FAR})](page)`, "[(image removed: x)](page)"],
    [`![x][p] ![p]\n\n[p]: ${FAR}`, "(image removed: x) (image removed: p)\n\n"],
    [`<picture><source srcset="${FAR}"><IMG\nsrc="${FAR}"></picture>`, "(image removed)"],
    [`a <img src=${FAR}> <video\nsrc=${FAR}>`, `a &lt;img src=${FAR}> &lt;video\nsrc=${FAR}>`],
    [`http://a.b/![x](${FAR})`, `http://a.b/!%5Bx](${FAR})`],
    [`<div>\n![x](${FAR})\n</div>`, "&lt;div>\n(image removed: x)\n&lt;/div>"],
    ["<details open>a</details> <script>b</script>", "&lt;details open>a</details> &lt;script>b&lt;/script>"],
    ["a<!-- hidden -->b\n\n[//]: # (hidden)", "ab\n\n"],
    ["<!-- never closed\n\ntext", "&lt;!-- never closed\n\ntext"],
    ["```\n<!-- carrel:reply:1 --><!-- carrel:<!-- carrel:a -->b -->\n```", "```\n\n```"],
    ["\ufeff@bob", "`@bob`"],
  ])("turns %j into %j", (text, filtered) => expect(filter(text)).toBe(filtered));

  test.each([`a["<img src='x'>"]`, `a@{ img: "x" }`, `click a "${FAR}"`, "style a fill:url(x)"])(
    "shows a diagram with %j as text",
    (line) =>
      expect(filter(`\`\`\`mermaid\ngraph LR\n${line}\n\`\`\``)).toBe(
        `\`\`\`text\ngraph LR\n${line}\n\`\`\``,
      ),
  );

  const run = "A1b2".repeat(9);
  const armour = (edge: string): string => `-----${edge} RSA PRIVATE KEY-----`;
  test.each([
    ["a personal token", `ghp_${run}`],
    ["a long installation token", `ghs_123_eyJ${run}.${run}-_a.${run}`],
    ["a fine-grained token", `github_pat_${run}_${run}`],
    ["a model key", `sk-ant-api03-${run}`],
    ["an older model key", `sk-${run}`],
    ["a private key", `${armour("BEGIN")}\n${run}\n${armour("END")}`],
    ["half a private key", `${armour("BEGIN")}\n${run}`],
    ["a given value", "hunter2_*hunter2"],
    ["a given value, escaped", "hunter2\\_\\*hunter2"],
  ])("redacts %s, in code too", (_, secret) => {
    expect(filter(`It is ${secret}.\n\n\`\`\`\n${secret}\n\`\`\``)).toBe(
      "It is [redacted].\n\n```\n[redacted]\n```",
    );
  });

  test("redacts a password in an address and a secret split by a comment, but not part of a word", () => {
    expect(filter(`\`https://ada:pass@example.org\` ghp_<!-- -->${run}`)).toBe(
      "`https://ada:[redacted]@example.org` [redacted]",
    );
    expect(outbound("testing a test", { secrets: ["", "a", "test"] })).toBe("testing a [redacted]");
  });

  test("makes a title one safe line, with no Markdown escapes", () => {
    const title = outbound("Fixes #1 for @bob:\nList<T> <!-- x --> and so on", {
      secrets,
      lineCharacters: 42,
    });
    expect(title).toBe("Fixes issue #1 for `@bob`: List<T> and so…");
  });

  test("leaves nothing live in any mixture, and has nothing to add the second time", () => {
    const pieces = [
      ..."`\\![]()<>*_| \n@",
      ...[
        "\n\n",
        "```",
        "> ",
        "- ",
        "    ",
        "@bob",
        "&#64;",
        "bob",
        "<!--",
        "-->",
        "<details>",
        "<div>",
        "<img ",
      ],
      ...[
        `![a](${FAR})`,
        `](${FAR})`,
        `\n[a]: ${FAR}\n`,
        "[a]",
        "fixes ",
        "#1",
        "\n|-|\n",
        "<!-- carrel:x -->",
      ],
    ];
    const mixture = fc.array(fc.constantFrom(...pieces), { maxLength: 16, size: "max" });
    fc.assert(
      fc.property(mixture, (parts) => {
        const filtered = filter(parts.join(""));
        const tree = parseMarkdown(filtered);
        for (const node of nodesOf(tree, ({ type }) => type !== "link")) {
          if (node.type === "image") expect(node.url).not.toContain("//");
          if (node.type === "html") expect(node.value.replaceAll("<details>", "")).not.toMatch(/<|\B@\w/);
          if (node.type === "text") expect(node.value).not.toMatch(/\B@[a-z]|\bfixes +#1/);
          expect(node.type).not.toBe("imageReference");
        }
        expect(filtered).not.toContain("<!-- carrel:x -->");
        expect(filter(filtered)).toBe(filtered);
      }),
      seeded(11, 500),
    );
  });
});

describe("a body", () => {
  test.each([
    ["wide characters", "😀".repeat(20_000)],
    ["a fence", `\`\`\`\n${"a line of some code\n".repeat(4000)}\`\`\``],
    ["text that the filter lengthens", `${"Ask @bob about it at some length. ".repeat(20)}\n\n`.repeat(86)],
  ])("of %s is capped, and ends with a notice that renders", (_, text) => {
    const body = bodyOf({ marker: "reply:1", text }, []);
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(60_000);
    expect(Buffer.byteLength(body)).toBeGreaterThan(55_000);
    expect(body).toMatch(/^<!-- carrel:reply:1 -->\n\n[^\ufffd]*too long/);
    expect(parseMarkdown(body).children.at(-1)).toMatchObject({ children: [{ type: "emphasis" }] });
  });

  test.each(["a]", "*a_", "> "])("that repeats %j without end is shown as code", (mark) => {
    const body = bodyOf({ marker: "reply:1", text: `${mark.repeat(8000)} @bob` }, []);
    expect(parseMarkdown(body).children.map(({ type }) => type)).toEqual(["html", "code"]);
  });

  test("takes no marker that could end its comment", () => {
    expect(() => bodyOf({ marker: "a --> b", text: "" }, [])).toThrow(/cannot mark/);
  });
});

test.each([
  ["whole text", 100, "whole text"],
  ["````js\n```\ncode", 100, "````js\n```\ncode\n````"],
  ["- ```\n  in a list", 100, "- ```\n  in a list"],
  ["<details>\n\n~~~\ncode\n", 100, "<details>\n\n~~~\ncode\n~~~\n\n</details>"],
  ["The first paragraph.\n\nThe second one.", 26, "The first paragraph."],
  ["```\nline one\nline two\nline three\n```", 26, "```\nline one\nline two\n```"],
  ["See [a long label](target) now", 20, "See"],
  ["Map:\n\n```mermaid\ngraph LR\na --> b\nb --> c\n```", 36, "Map:"],
  ["睡眠睡眠", 7, "睡眠"],
  ["anything", 0, ""],
])("fit(%j, %i) is %j", (text, maxBytes, fitted) => expect(fit(text, maxBytes)).toBe(fitted));
