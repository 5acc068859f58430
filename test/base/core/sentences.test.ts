import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sentencesOf } from "../../../src/base/core/sentences.ts";
import { sliceText } from "../../../src/base/core/span.ts";
import { seeded } from "../../support/seeded.ts";

const texts = (markdown: string): string[] => sentencesOf(markdown).map(({ text }) => text);

describe("sentences", () => {
  test.each([
    ["Dr. Ito and J. R. Okafor met in the U.S. last year.", "They agreed."],
    ["Ito et al. (2019) saw 3.5 more, e.g. in Fig. 2 and on p. 14.", "See doi:10.1000/a.B.12 for more."],
    ["It was shown by Ito et al.", "The rest followed."],
    ["Tea helps [S3].", "Milk does not. [S3, S4]", "Water is neutral.[S1][S2]", "So be it."],
    ["She said “stop.”", "Why?", "Nobody knows!"],
    ["E. coli needs vitamin D.", "mRNA does not."],
    ["It weighs 3 ± 1 (stat.) ± 2 (syst.) GeV.", "Run `a. B` now."],
  ])("parts %j from what follows", (...sentences) => {
    expect(texts(sentences.join(" "))).toEqual(sentences);
  });

  test("knows Chinese stops", () => {
    expect(texts("茶含咖啡因。[S1]他问：“真的吗？”是的！")).toEqual([
      "茶含咖啡因。[S1]",
      "他问：“真的吗？”",
      "是的！",
    ]);
  });

  test("joins hard-wrapped lines, even one that begins like a list", () => {
    expect(texts("The count rose to\r\n12. Then it\r\nfell.")).toEqual([
      "The count rose to\r\n12.",
      "Then it\r\nfell.",
    ]);
  });

  test("leaves out marks, code and page marks", () => {
    const markdown =
      "## Tea ##\n- [x] One\n2. Two\n\n> Three.\n> Four.\n\n```\nNo.\n```\n<!-- page 2 -->\n| a | b |\n|---|---|\n| c | d |";
    expect(texts(markdown)).toEqual(["Tea", "One", "Two", "Three.", "Four.", "a | b", "c | d"]);
  });

  test("keeps what only a renderer would hide", () => {
    expect(texts("<!-- opens a comment.\n\n[1]: Smith")).toEqual(["<!-- opens a comment.", "[1]: Smith"]);
  });

  test.each(["word ", "茶", "👩🏽‍🔬", "e\u0301"])("cuts a long run of %j between whole units", (unit) => {
    const pieces = texts(unit.repeat(1000));
    expect(Math.max(...pieces.map((piece) => Buffer.byteLength(piece)))).toBeLessThanOrEqual(600);
    expect(pieces.map((piece) => piece.replaceAll(unit.trim(), "").trim()).join("")).toBe("");
  });

  test("each excerpt is exactly the bytes of its span, in order", () => {
    const piece = fc.constantFrom(
      "Tea",
      "e\u0301",
      "茶。",
      "🍵",
      ". ",
      " ",
      "\r\n",
      "\n",
      "> ",
      "- ",
      "# ",
      "|",
      "---",
      "[S1]",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
        const text = pieces.join("");
        let end = 0;
        for (const sentence of sentencesOf(text)) {
          expect(sentence.start).toBeGreaterThanOrEqual(end);
          expect(sliceText(Buffer.from(text), sentence)).toBe(sentence.text);
          end = sentence.end;
        }
      }),
      seeded(1, 500),
    );
  });
});
