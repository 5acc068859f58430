import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PassThrough } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { toString as textOf } from "mdast-util-to-string";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { visit } from "unist-util-visit";
import { describe, expect, test } from "vitest";
import { addCommand } from "../../src/surfaces/cli/commands.ts";
import { bareProgram, operationsFor } from "../../src/surfaces/cli/program.ts";
import { Terminal } from "../../src/surfaces/cli/terminal.ts";
import { COMMANDS } from "../support/features.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FLAG = /(?<![\w-])--?[a-zA-Z][\w-]*/g;
/** Those that `carrel chat` answers itself. */
const CHAT_ONLY = ["proposals", "merge", "reject", "quit"];

interface Page {
  path: string;
  links: string[];
  anchors: string[];
  /** Each span of code, and each line of a block of it. */
  code: string[];
  /** The code in the first cell of each row, by the heading above its table. */
  rows: Record<string, string[]>;
}

function readPage(path: string): Page {
  const page: Page = { path, links: [], anchors: [], code: [], rows: {} };
  let heading = "";
  const tree = remark()
    .use(remarkGfm)
    .parse(readFileSync(join(ROOT, path), "utf8"));
  visit(tree, (node) => {
    if (node.type === "heading") {
      heading = textOf(node);
      page.anchors.push(anchorOf(heading));
    }
    if ("url" in node && !/^[a-z]+:/.test(node.url)) page.links.push(node.url);
    if (node.type === "inlineCode") page.code.push(node.value.replaceAll("\n", " "));
    if (node.type === "code") page.code.push(...node.value.replaceAll("\\\n", " ").split("\n"));
    if (node.type === "tableRow") {
      const spans = node.children[0]?.children.filter(({ type }) => type === "inlineCode") ?? [];
      page.rows[heading] = [...(page.rows[heading] ?? []), ...spans.map((span) => textOf(span))];
    }
  });
  return page;
}

/** As GitHub makes it. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

const MANUAL = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" }).flatMap((name) =>
  name.endsWith(".md") ? `docs/${name.replaceAll("\\", "/")}` : [],
);
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "library-skeleton/README.md",
  "library-skeleton/FORMAT.md",
  "library-skeleton/MIGRATION.md",
  ...MANUAL,
].map(readPage);
const REFERENCE = readPage("docs/reference/commands.md");

const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
const PROGRAM = bareProgram(streams);
for (const operation of await operationsFor([], new Terminal(streams), new AbortController()))
  addCommand(PROGRAM, operation, async () => undefined);

function faultsIn(find: (page: Page) => string[]): string[] {
  return PAGES.flatMap((page) => find(page).map((fault) => `${page.path}: ${fault}`));
}

function lineage(command: Command): Command[] {
  return command.parent ? [...lineage(command.parent), command] : [command];
}

function descendants(command: Command): Command[] {
  return command.commands.flatMap((child) => [child, ...descendants(child)]);
}

function flagsOf(command: Command): string[] {
  return command.options.flatMap(({ long, short }) => long ?? short ?? []);
}

/** Reads what follows `carrel`, in an example or a synopsis. `unknown` is what the program would refuse. */
function readUse(written: string): { command: Command; flags: string[]; unknown: string[] } {
  const line = written
    .replace(/"[^"]*"|'[^']*'/g, "TEXT")
    .replace(/\s(?:#|&&|\|(?! -)|>|--)\s.*/, "")
    .replace(/--\[no-\]([\w-]+)/g, "--$1 --no-$1");
  const words = line.replace(/(?:-C|--model) \S+|--json/g, "").match(/[^\s[\]]+/g) ?? [];
  const unknown: string[] = [];
  let command = PROGRAM;
  for (const word of words) {
    const child = command.commands.find((candidate) => candidate.name() === word);
    const needsChild = command.commands.length > 0 && command.registeredArguments.length === 0;
    if (!child && needsChild && /^[a-z]/.test(word)) unknown.push(word);
    if (!child) break;
    command = child;
  }
  const flags: string[] = line.match(FLAG) ?? [];
  const known = ["--help", ...lineage(command).flatMap(flagsOf)];
  return { command, flags, unknown: [...unknown, ...flags.filter((flag) => !known.includes(flag))] };
}

function slashName(written: string): string[] {
  return /^(?:carrel say .*?["']?(?<=[ "']))?\/([a-z-]+)(?=[\s"']|$)/.exec(written)?.slice(1) ?? [];
}

describe("the manual", () => {
  test("every link leads to a file, and to a heading in it", () => {
    const isBroken = (from: string, link: string): boolean => {
      const [file, anchor] = link.split("#");
      const path = file ? posix.join(posix.dirname(from), file) : from;
      if (!existsSync(join(ROOT, path))) return true;
      return anchor !== undefined && !PAGES.find((page) => page.path === path)?.anchors.includes(anchor);
    };
    expect(isBroken("README.md", "docs/reference/commands.md#no-such-heading")).toBe(true);
    expect(faultsIn(({ path, links }) => links.filter((link) => isBroken(path, link)))).toEqual([]);
  });

  test("the README leads to the contents, and the contents to every page", () => {
    expect(readPage("README.md").links).toContain("docs/README.md");
    const listed = readPage("docs/README.md").links.map((link) => posix.join("docs", link));
    expect(MANUAL.filter((path) => !listed.includes(path))).toEqual(["docs/README.md"]);
  });

  test("every `carrel` command exists, and takes the flags that it is shown with", () => {
    const unknownIn = (line: string): string[] =>
      [...line.matchAll(/(?:^|[$&|] |=\S+ )carrel (?=(.*))/g)].flatMap(
        ([, use = ""]) => readUse(use).unknown,
      );
    expect(unknownIn("carrel -C x map lst")).toEqual(["lst"]);
    expect(unknownIn('cd x && carrel say "--y" --merge')).toEqual(["--merge"]);
    expect(faultsIn(({ code }) => code.filter((line) => unknownIn(line).length > 0))).toEqual([]);
  });

  test("every slash command exists", () => {
    const known = [...COMMANDS.map(({ name }) => name), ...CHAT_ONLY];
    const unknown = ({ code }: Page): string[] =>
      code.flatMap(slashName).filter((name) => !known.includes(name));
    expect(slashName('carrel say "/serch sleep"')).toEqual(["serch"]);
    expect(faultsIn(unknown)).toEqual([]);
  });

  test("every npm script exists", () => {
    const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const named = ({ code }: Page): string[] =>
      code.flatMap((line) => line.match(/(?<=npm run )\w[\w:-]*/g) ?? []);
    expect(PAGES.flatMap(named)).toContain("demo");
    expect(faultsIn((page) => named(page).filter((name) => !(name in scripts)))).toEqual([]);
  });
});

describe("docs/reference/commands.md", () => {
  const synopses = REFERENCE.code.flatMap((line) => /^carrel (.+)/.exec(line)?.[1] ?? []);
  const uses = synopses.map(readUse);

  test("lists no command or flag that the program lacks", () => {
    expect(uses.flatMap(({ unknown }) => unknown)).toEqual([]);
  });

  test("lists every command, with all of its flags", () => {
    const missing = descendants(PROGRAM).flatMap((command) => {
      const name = lineage(command)
        .map((one) => one.name())
        .join(" ");
      const shown = uses.filter((use) => lineage(use.command).includes(command));
      if (shown.length === 0) return name;
      return flagsOf(command)
        .filter((flag) => !shown.some(({ flags }) => flags.includes(flag)))
        .map((flag) => `${name} ${flag}`);
    });
    expect(missing).toEqual([]);
  });

  test("the page on the command line lists the options that every command takes", () => {
    const { code } = readPage("docs/reference/command-line.md");
    expect(flagsOf(PROGRAM).filter((flag) => !code.some((span) => span.startsWith(flag)))).toEqual([]);
  });

  test("lists exactly the slash commands that there are", () => {
    const listed = new Set(REFERENCE.rows["Slash commands"]?.flatMap(slashName));
    expect([...listed].sort()).toEqual(COMMANDS.map(({ name }) => name).sort());
  });
});
