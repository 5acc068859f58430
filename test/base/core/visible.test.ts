import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { onBoundary, sliceText } from "../../../src/base/core/span.ts";
import { type Surface, visibleSpans } from "../../../src/base/core/visible.ts";
import { seeded } from "../../support/seeded.ts";

function seen(markdown: string, surface: Surface = "github"): string {
  const bytes = Buffer.from(markdown);
  return visibleSpans(markdown, surface)
    .map((span) => sliceText(bytes, span))
    .join("");
}

const HIDDEN = [
  ["a comment", "茶 <!-- secret --> 🍵", "茶  🍵"],
  [
    "a comment over several paragraphs",
    "a\r\n\r\n<!--\r\nsecret\r\n\r\nsecret\r\n-->\r\nb",
    "a\r\n\r\n\r\nb",
  ],
  ["a comment left open", "a\n\n<!-- secret\n\nsecret", "a\n\n"],
  ["a comment after a byte order mark", "\uFEFFa <!-- secret -->b", "a b"],
  ["a hidden element", "a <span hidden>secret <span>x</span> secret</span>b", "a b"],
  ["an element styled away", '<div style="display : none">\n\nsecret\n\n</div>\n\nb', "\n\nb"],
  ["an element that is not drawn", "<noscript>secret</noscript>\n\nb", "\n\nb"],
  ["attributes", '<a href="x.html" title="secret > secret">b</a>', '<a href="x.html">b</a>'],
  ["an unused definition", "a\n\n[//]: # (secret)", "a\n\n"],
  ["a second definition", "[a]\n\n[a]: x\n[a]: secret", "[a]\n\n[a]: x\n"],
  ["an unused footnote", "a\n\n[^1]: secret", "a\n\n"],
  ["a link title", '[a](x "secret \\" secret")', "[a](x)"],
  ["a definition's title", "[a]\n\n[a]: x 'secret'", "[a]\n\n[a]: x"],
  ["alt text", "![secret](x.png (secret))", "![](x.png)"],
  ["the alt text of a reference", "![secret][a]\n\n[a]: x.png", "![][a]\n\n[a]: x.png"],
  ["words after a fence's language", "```js secret\na\n```", "```js\na\n```"],
  ["tag characters", "a\u{E0073}\u{E0065}b", "ab"],
  ["bidi controls and zero-width characters", "a\u202Eb\u200Bc\u200Dd\u2066&#x200B;", "abcd"],
  ["a run of variation selectors", "❤\uFE0F\uFE01\u{E0101}", "❤\uFE0F"],
];

describe("the inbound filter", () => {
  test.each(HIDDEN)("hides %s", (_, markdown, visible) => {
    expect(seen(markdown)).toBe(visible);
  });

  test.each([
    ["a <script>x</script> b", { note: "a  b", github: null, gitea: null }],
    ["a <title>x</title> b", { note: "a  b", github: null, gitea: "a  b" }],
    ["a <span hidden>x</span> b", { note: "a  b", github: "a  b", gitea: "a <span>x</span> b" }],
    ["if a<b and c=2 or d>3", { note: null, github: "if a<b>3", gitea: "if a<b>3" }],
    ["a\n\n<!-- b\n\nc", { note: null, github: "a\n\n", gitea: "a\n\n" }],
  ])("hides of %j only what each surface does", (markdown, shown) => {
    for (const [surface, visible] of Object.entries({ ...shown, plain: null }))
      expect([surface, seen(markdown, surface as Surface)]).toEqual([surface, visible ?? markdown]);
  });

  test.each([
    "My template is <title> by <author>. Keep the heron count secret.",
    "<title> by <first-author>\n\nKeep the count.",
    "The <object> of the verb, and the <script> of the play.\n\nKeep the count.",
    "<script> is a tag, and w<wmax.\n\nKeep the count.",
    "Where w<wmax the heron stays.\n\n> Keep the count.",
    "An arrow <!-- points left. Write to <ada@example.org>.",
  ])("keeps %j on every surface, however tangled the text around it", (markdown) => {
    for (const surface of ["plain", "note", "github", "gitea"] as const)
      for (const text of [markdown, `${"[".repeat(20_000)}\n\n${markdown}`])
        expect(seen(text, surface)).toBe(text);
  });

  test("hides table cells beyond the header's width", () => {
    expect(seen("| a |\n|---|\n| b | secret |")).not.toContain("secret");
    expect(seen("| a | b |\n|---|---|\n| $P(A|B)$ | 0.37 |", "note")).toContain("0.37");
  });

  test.each([
    "Plain cafe\u0301, with 1 < 2.\r\n",
    "Use `<!-- this -->` or\n\n```html\n<!-- that -->\n```",
    "A List<String> and [a link](https://example.org).",
    "👩🏽‍🔬 ❤️‍🔥 1️⃣ می\u200Cخواهم क्\u200Dष",
    "🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    "a[^1]\n\n[^1]: A note.",
  ])("keeps all of %j", (markdown) => {
    expect(visibleSpans(markdown, "github")).toEqual([{ start: 0, end: Buffer.byteLength(markdown) }]);
  });

  test.each(HIDDEN)("still hides %s in a message too tangled to parse", (_, markdown) => {
    const tangle = "[".repeat(20_000);
    const visible = seen(`${tangle}\n\n${markdown}`);
    expect(visible).toContain(tangle);
    expect(visible).not.toContain("secret");
  });

  test("gives ordered spans that never cut a character", () => {
    const piece = fc.constantFrom(
      ...'<!-- --> <b hidden> </b> ![ ]( ) [a]: ` 茶 🍵 " |'.split(" "),
      " ",
      "\r\n",
      "\u200B",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        const text = pieces.join("");
        const edges = visibleSpans(text, "github").flatMap(({ start, end }) => [start, end]);
        expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
        expect(edges.every((edge) => onBoundary(Buffer.from(text), edge))).toBe(true);
      }),
      seeded(1, 300),
    );
  });
});
