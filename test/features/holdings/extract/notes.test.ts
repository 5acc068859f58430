import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../../support/seeded.ts";
import { PROSE, read } from "./reading.ts";

describe("a note", () => {
  test("gives its front matter to the fields and keeps none in its text", async () => {
    const note =
      "\ufeff---\r\ntitle: Tides\r\nauthor: Ada Reed and Bo Lund\r\ndate: 2019-04-02\r\ntags: [sea]\r\n---\r\n\r\nOne.\rTwo.\r\n";
    expect(await read("a.md", Buffer.from(note, "utf16le"))).toMatchObject({
      title: "Tides",
      authors: ["Ada Reed", "Bo Lund"],
      year: 2019,
      fields: { date: "2019-04-02", tags: ["sea"] },
      markdown: "One.\nTwo.\n",
      encoding: "utf-16le",
      pages: null,
    });
  });

  test("keeps the digits of fields that only look like numbers", async () => {
    const { fields } = await read(
      "a.md",
      "---\narxiv: 2101.00010\nisbn: 0306406152\nfar: .inf\nn: 3\n---\nText.",
    );
    expect(fields).toEqual({ arxiv: "2101.00010", isbn: "0306406152", far: ".inf", n: 3 });
  });

  const bomb = [..."bcdefgh"]
    .map((key, at) => `${key}: &${key} [${`*${"abcdefg"[at]},`.repeat(9)}]`)
    .join("\n");
  test.each([
    ["broken", "title: [ebb\nflow: : x"],
    ["a list", "- ebb\n- flow"],
    ["prose between rules", "Ebb and flow"],
    ["circular", "ebb: &a [*a]"],
    ["an alias bomb", `a: &a [ebb]\n${bomb}`],
  ])("keeps front matter that is %s as text", async (_kind, block) => {
    const { fields, markdown } = await read("a.md", `---\n${block}\n---\n\nBody.`);
    expect(fields).toEqual({});
    expect(markdown.startsWith(block)).toBe(true);
    expect(markdown).toContain("Body.");
  });

  test("never opens with a fence, and loses no word outside its fields", async () => {
    const line = fc.constantFrom("---", "+++", "...", "", "ebb: flow", "neap: [", "slack water");
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 9 }), async (lines) => {
        const { markdown, fields } = await read("a.md", [...lines, "end"].join("\n"));
        expect(markdown).not.toMatch(/^\s*(---|\+\+\+)\n/);
        for (const word of lines.join(" ").match(/\w+/g) ?? [])
          expect(markdown + JSON.stringify(fields)).toContain(word);
      }),
      seeded(7, 300),
    );
  });

  test("that is all front matter can still be searched", async () => {
    expect((await read("a.md", "---\ntitle: Tides\n---\n")).markdown).toBe("title: Tides\n");
  });

  test.each([
    ["# Spring *tides* #\n\nText.", "Spring tides"],
    ["Spring tides\n====\n\nText.", "Spring tides"],
    ["```\n# a comment\n```\n\n# Spring tides", "Spring tides"],
    ["Spring tides\n\nText.\n\n## Method", "Spring tides"],
    ["      Spring tides\n\nText.", "Spring tides"],
    [PROSE, null],
    ["The water rose and\nthen it fell.", null],
  ])("%j has the title %j", async (text, title) => {
    expect((await read("a.txt", text)).title).toBe(title);
  });

  test("does not split a surname from its given name", async () => {
    expect((await read("a.md", "---\nauthors: Reed, Ada; Lund, Bo\n---\nx")).authors).toEqual([
      "Reed, Ada",
      "Lund, Bo",
    ]);
  });

  test("pasted from a terminal loses its colour codes and stray controls", async () => {
    expect((await read("a.txt", "The \u001b[1;32mhigh\u001b[0m water\u0000 rose.")).markdown).toBe(
      "The high water rose.\n",
    );
  });

  test("cannot fake a page mark", async () => {
    const { markdown } = await read("a.md", "One.\n\n<!-- page 7 -->\n\n<!\u0001--  PAGE 8-->\n\nTwo.");
    expect(markdown).not.toContain("<!--");
    expect(markdown).toContain("page 7");
  });
});
