import { describe, expect, test } from "vitest";
import { sliceText } from "../../../src/base/core/span.ts";
import { passagesOf } from "../../../src/kernel/search/passages.ts";

const FRONT = "---\nmaster: 茶.pdf\n---\n";

describe("passages", () => {
  test.each(["\n", "\r\n"])("stay within a page and a heading, with line ends %j", (eol) => {
    const copy =
      `${FRONT}<!-- page 1 -->\n# Tea\n\nOne runs\n<!-- page 2 -->\non.\n\n## 奶\n\nTwo 🍵.\n`.replaceAll(
        "\n",
        eol,
      );
    const passages = passagesOf(copy);
    expect(passages.map(({ text, page, heading }) => [text, page, heading])).toEqual([
      ["One runs", 1, "Tea"],
      ["on.", 2, "Tea"],
      ["Two 🍵.", 2, "奶"],
    ]);
    for (const passage of passages) expect(sliceText(Buffer.from(copy), passage)).toBe(passage.text);
  });

  test.each([12, 30, 31, 200])("hold %i sentences whole, at a readable size", (count) => {
    const body = Array.from({ length: count }, (_, i) => `Leaf ${i} was picked and dried at the café.`).join(
      " ",
    );
    const passages = passagesOf(FRONT + body);
    expect(passages.map(({ text }) => text).join(" ")).toBe(body);
    for (const { start, end, text, page } of passages) {
      expect(end - start).toBeGreaterThanOrEqual(400);
      expect(end - start).toBeLessThanOrEqual(1200);
      expect([text.at(-1), page]).toEqual([".", null]);
    }
  });

  test("a bibliography ends at the next heading of its rank", () => {
    const copy = `${FRONT}## Tea\n\nA.\n\n## 7. References\n\n### Books\n\nA book.\n\n## Appendix\n\nB.`;
    const flags = Object.fromEntries(passagesOf(copy).map(({ text, references }) => [text, references]));
    expect(flags).toMatchObject({ "A.": false, "A book.": true, "B.": false });
  });

  test("in a PDF, references are known without a heading, and prose after them is not one", () => {
    const entry = "Ito, K., and Okafor, J. (2019). Tea. Leaf Studies 4(2), 11-19.";
    const copy = `${FRONT}<!-- page 1 -->\n${entry}\n<!-- page 2 -->\nReferences\n\n${entry}\n<!-- page 3 -->\nThe leaves were dried.`;
    expect(passagesOf(copy).map(({ references }) => references)).toEqual([true, true, false]);
  });

  test("code and a heading with nothing under it can still be found", () => {
    expect(passagesOf(`${FRONT}\`\`\`\nbrew()\n\`\`\`\n# Later`).map(({ text }) => text)).toEqual([
      "brew()",
      "Later",
    ]);
  });

  test("front matter alone gives none", () => {
    expect(passagesOf(FRONT)).toEqual([]);
  });
});
