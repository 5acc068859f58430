import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { markdownHtml } from "../../../src/base/core/markdown-html.ts";
import { plain, quote } from "../../../src/base/core/markdown-text.ts";
import { CONNECT_A_MODEL } from "../../../src/base/providers/services.ts";
import { runtimeOn } from "../../../src/features.ts";
import { operationsOn } from "../../../src/kernel/operations/operation.ts";
import { notice, prose } from "../../../src/surfaces/web/layout.ts";
import { inWords, linkCommandsInCode } from "../../../src/surfaces/web/ways/mentions.ts";
import { wayFor } from "../../../src/surfaces/web/ways/ways.ts";

const SOURCE = join(import.meta.dirname, "../../../src");
const { features } = runtimeOn({ env: {}, now: () => new Date() });
const shown = (markdown: string): string => String(notice(null, markdown));

/** Each place where the source, outside its comments, has the program's name and then a word. */
const NAMED = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => {
    const code = readFileSync(join(SOURCE, file), "utf8").replace(/^\s*(\/\*|\*|\/\/).*$/gm, "");
    return Array.from(
      code.matchAll(/(.{0,4})(?:\b|(?<=\\n))(carrel [a-z][a-z-]*(?: [a-z-]+)?)/g),
      ([, before = "", command = ""]) => ({ file: file.replaceAll("\\", "/"), before, command }),
    );
  })
  .filter(({ file }) => !/^surfaces\/(cli|action)\//.test(file));

test("every command that there is, and every one that the source names, leads somewhere", () => {
  const declared = operationsOn(features, "cli").map(({ name }) => `carrel ${name}`);
  expect(NAMED.length).toBeGreaterThan(100);
  expect(declared.length).toBeGreaterThan(50);
  for (const command of [...declared, ...NAMED.map((one) => one.command)])
    for (const markdown of [`Run \`${command}\`.`, plain(`Run \`${command}\`.`)])
      expect(shown(markdown), command).toMatch(
        /^<p>(Open|Use) <a href="\/[^"]*">(?!.*carrel )[^<]+<\/a>\.<\/p>$/,
      );
});

test("the source names no command in bare words, which the workbench could not tell from hers", () => {
  const bare = NAMED.filter(({ before }) => !/[`"']$/.test(before)).map(({ file }) => file);
  // These are lines of shell: for an outside reader of a statement, and for the command line alone.
  expect(bare.sort()).toEqual([
    "features/conversation/display/offers.ts",
    "features/hosting/text.ts",
    "features/statement/text.ts",
  ]);
});

test.each([
  ["Upkeep is overdue. Run `carrel maintain`.", "Upkeep is overdue. Use “Do what is due” under Upkeep."],
  ["Accept it with `carrel merge 3`.", "Accept it on the page of proposal 3."],
  ["No. `carrel proposals` lists the open ones.", "No. The Proposals page lists the open ones."],
  [
    "Run `carrel verify --file FILE` in a clone, or paste it.",
    "Open the page for checking a manuscript, or paste it.",
  ],
  [
    'To accept, run `carrel say "/ratify ab12 REASON"`.',
    "To accept, use “/ratify ab12 REASON” in a conversation.",
  ],
  [
    "Read it with `carrel proposals 3`, and approve it with `carrel merge 3`.",
    "Read it on the page of proposal 3, and approve it there.",
  ],
  [
    "To turn them on, set `look-ups: true` in carrel.yml, and commit it.",
    "To turn them on, open the page for adding works.",
  ],
  [`${CONNECT_A_MODEL}.`, "Connect one on the Models page."],
  ["Mend `carrel.yml`, or `carrel constructor`.", "Mend `carrel.yml`, or `carrel constructor`."],
])("%s reads as a sentence", (message, words) => {
  expect(inWords(message)).toBe(words);
  expect(
    shown(message)
      .replace(/<\/?code>/g, "`")
      .replace(/<[^>]+>/g, ""),
  ).toBe(words);
});

test("a link leads to the very thing, and what was named stays text", () => {
  expect(wayFor("carrel reject 12 --reason TEXT")?.href).toBe("/proposals/12");
  expect(wayFor('carrel read "doc:ab12cd34#5-9"')?.href).toBe("/passage?at=doc%3Aab12cd34%235-9");
  expect(wayFor("carrel untag soils proposal 7")?.href).toBe("/proposals/7");
  expect(wayFor("carrel table doses --output doses.csv")?.href).toBe("/tables/doses");
  expect(wayFor("carrel statement chapter")?.href).toBe("/drafts/chapter/statement");
  expect(wayFor("carrel map blast-radius 4")?.href).toBe("/?ask=%2Fblast-radius%204");
  expect(shown("Write `/retract 2 REASON`, in `/home/her`.").match(/href="[^"]*"/g)).toEqual([
    'href="/?ask=%2Fretract%202%20REASON"',
  ]);
  expect(wayFor("carrel mirror --forget copy")?.href).toBe("/upkeep#outside");
  expect(wayFor("carrel models install --multilingual")?.href).toBe("/models#install");
  expect(shown('`carrel say "<b>&"`')).toBe(
    '<p><a href="/?ask=%3Cb%3E%26">“&#x3C;b>&#x26;” in a conversation</a></p>',
  );
});

test("her words and her papers' stay as they were written", () => {
  const words = "We ran `carrel check` twice.";
  for (const markdown of [quote(words), `> ${words}`, `“${plain(words)}”`, "The carrel search problem"])
    expect(shown(markdown)).toBe(markdownHtml(markdown));
  expect(String(prose(words))).toContain("<code>carrel check</code>");
  const reply = markdownHtml(`${plain(words)} Add some with \`carrel add\`.`, { finish: linkCommandsInCode });
  expect(reply).toBe(`<p>${words} Add some on <a href="/holdings/add">the page for adding works</a>.</p>`);
});
