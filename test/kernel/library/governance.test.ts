import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { FEATURES } from "../../../src/features.ts";
import { readGovernanceFile } from "../../../src/kernel/library/governance/files.ts";
import { land } from "../../base/git/scratch.ts";
import { founded, opened } from "./scratch.ts";

function shipped(path: string): string {
  return readFileSync(packagePath(path.startsWith("templates/") ? "" : "library-skeleton", path), "utf8");
}

const SETTINGS = shipped("carrel.yml");

function read(text: string | Buffer): ReturnType<typeof readGovernanceFile> {
  return readGovernanceFile(FEATURES, "carrel.yml", Buffer.from(text));
}

describe("a fault in a governance file names its line", () => {
  test.each([
    ["carrel.yml", "turn: 400000", "turn: plenty", "budgets.turn must be a number"],
    ["carrel.yml", "turn: 400000", "turn: -1", "budgets.turn must be at least 0"],
    ["carrel.yml", "allow-public: false", "allow-pubic: false", "allow-pubic is not a setting"],
    ["carrel.yml", "allow-public: false", "template: twice", "not valid YAML"],
    ["carrel.yml", "  day: 6000000", "\tday: 6000000", "not valid YAML"],
    ["carrel.yml", "- openai:gpt-6-luna", "- acme:luna", "must be offline, or PROVIDER:NAME"],
    ["legend.yml", "symbol: ∈", "symbol: ⊂ # again", "is already used by another operator"],
    ["legend.yml", "without-mechanism: correlates", "without-mechanism: hints", "names no operator"],
    ["roles.yml", "may: [propose]", "may: [merge]", "must be one of: propose, annotate"],
    ["roles.yml", "answers: rulings", "answers: prose # now", "must be rulings"],
    ["templates/default.yml", "threshold: 70", "threshold: 170", "threshold must be at most 100"],
  ])("%s with %j changed to %j", (path, before, after, words) => {
    const text = shipped(path).replace(before, after);
    const line = text.slice(0, text.indexOf(after)).split("\n").length;
    const fault = { path, line, problem: expect.stringContaining(words) };
    expect(readGovernanceFile(FEATURES, path, Buffer.from(text))).toEqual(fault);
    expect(readGovernanceFile(FEATURES, path, Buffer.from(text.replaceAll("\n", "\r\n")))).toEqual(fault);
  });
});

describe("a governance file", () => {
  test.each([
    ["with a BOM and CRLF", Buffer.from(`\ufeff${SETTINGS.replaceAll("\n", "\r\n")}`)],
    ["in UTF-16", Buffer.from(`\ufeff${SETTINGS}`, "utf16le")],
    ["with no and yes", Buffer.from(SETTINGS.replace(": false", ": no").replace(": true", ": Yes"))],
    ["with grouped digits", Buffer.from(SETTINGS.replace("turn: 400000", "turn: 400,000"))],
  ])("is read the same %s", (_, bytes) => {
    expect(read(bytes)).toMatchObject({ value: { "allow-public": false, budgets: { turn: 400000 } } });
    expect(read(bytes)).toEqual({ ...read(SETTINGS), text: expect.any(String) });
  });

  test("keeps no and 1984 as words where words belong", () => {
    const node = Buffer.from("code: no\nlabel: 1984\naliases: [007, true]\n");
    expect(readGovernanceFile(FEATURES, "registry/aa/no.yml", node)).toEqual({
      text: node.toString(),
      value: { code: "no", label: "1984", aliases: ["007", "true"] },
    });
  });

  test("is refused when its aliases multiply", () => {
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
    expect(read(["a0: &a0 [x]", ...levels].join("\n"))).toMatchObject({
      problem: expect.stringContaining("aliases"),
    });
  });

  test.each([
    ["empty", " \n", "empty"],
    ["binary", "\0\u0001\0\0\u0002\u0003\0", "not text"],
    ["too large", "#".repeat(LIMITS.governanceBytes + 1), "4 MiB"],
  ])("is refused when it is %s", (_, text, words) => {
    expect(read(text)).toMatchObject({ line: 1, problem: expect.stringContaining(words) });
  });
});

describe("the rules in force", () => {
  test("are sound in a new library", async () => {
    const { rules } = (await founded()).main;
    expect(rules.faults()).toEqual([]);
    expect(rules.template(rules.settings().template).roles.auditor).toMatchObject({
      model: "sonnet",
      every: 5,
    });
  });

  test("stay at the last good version until a broken file is mended, with or without an index", async () => {
    const library = await founded();
    await land(library.repository, "main", { "carrel.yml": SETTINGS.replace("400000", "123") });
    await land(library.repository, "main", { "carrel.yml": "format: 1\ncolour: red\n", "roles.yml": null });
    await library.refresh();
    for (const { main } of [library, await opened(library.repository.dir)]) {
      expect(main.rules.settings().budgets.turn).toBe(123);
      expect(main.rules.faults()).toContainEqual(
        expect.objectContaining({ message: expect.stringContaining("carrel.yml, line 2") }),
      );
      expect(main.rules.roles()).toHaveProperty("performer");
    }
    await land(library.repository, "main", { "carrel.yml": SETTINGS, "roles.yml": shipped("roles.yml") });
    await library.refresh();
    expect(library.main.rules.settings().budgets.turn).toBe(400000);
    expect(library.main.rules.faults()).toEqual([]);
  });

  test("name the fault of a file that was never good", async () => {
    const library = await founded();
    await land(library.repository, "main", { "templates/terse.yml": "version: one\n" });
    await library.refresh();
    expect(library.main.rules.templateNames()).not.toContain("terse");
    expect(() => library.main.rules.template("terse")).toThrow("templates/terse.yml, line 1");
  });

  test("are not read from a newer format", async () => {
    const { repository } = await founded();
    await land(repository, "main", { "carrel.yml": "format: 2\nnew-setting: 1\n" });
    await expect(opened(repository.dir)).rejects.toMatchObject({ code: "newer-format" });
  });
});
