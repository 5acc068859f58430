import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { thisEdition } from "../../../src/features/upgrade/editions.ts";
import type { UpgradeResult } from "../../../src/features/upgrade/upgrade.ts";
import { LIBRARIES, thaw } from "../../frozen/thaw.ts";
import { Cli } from "../../support/cli.ts";
import { type Changes, upgradeTo } from "./later.ts";

const SOUND = { ok: true, faults: [] };
const PROMPT = "prompts/librarian.md";
const LATER: Changes = {
  [PROMPT]: (text) => `${text}\nBe brief.\n`,
  "prompts/tabulator.extra.md": () => "Fill in the table.\n",
  "tests/extra.py": () => "print('ok')\n",
  "legend.yml": (text) =>
    `${text}\n  - name: waxes\n    symbol: W\n    says: So.\n    reads: waxes\n    verify-by: Look.\n`,
};

const read = (cli: Cli, path: string): string => readFileSync(join(cli.dir, path), "utf8");
const run = (cli: Cli, ...args: string[]): Promise<UpgradeResult> => cli.json("upgrade", ...args);

describe.each(readdirSync(LIBRARIES).filter((name) => name.endsWith(".bundle")))(
  "the library in %s",
  (name) => {
    test("is upgraded, and then passes check, replays and answers", async () => {
      const cli = thaw(join(LIBRARIES, name));
      cli.time = JSON.parse(readFileSync(join(LIBRARIES, name.replace("bundle", "json")), "utf8")).time;
      const [refs, main, settings] = [
        cli.git("show-ref", "--heads"),
        cli.git("rev-parse", "main"),
        read(cli, "carrel.yml"),
      ];
      const { roles } = parse(read(cli, "roles.yml"));
      expect(await run(cli, "--dry-run")).toMatchObject({ status: "due", proposal: null });
      expect((await cli.run("doctor")).stdout).toContain("carrel upgrade`, which keeps");
      expect((await cli.run("maintain", "--dry-run")).stdout).toContain("Run carrel upgrade");
      expect(cli.git("show-ref", "--heads")).toBe(refs);

      const { proposal } = await run(cli);
      expect(await run(cli)).toMatchObject({ status: "waiting", proposal });
      expect(cli.git("rev-parse", "main")).toBe(main);
      // These libraries have the two-person rule on.
      expect((await cli.failure("upgrade", "--merge")).message).toContain("needs two people");
      cli.git("config", "user.name", "Colleague");
      await cli.say(`/approve ${cli.git("rev-parse", `proposal/${proposal}`)} I have read it`);
      cli.git("config", "user.name", "Researcher");
      expect(await run(cli, "--merge")).toMatchObject({ status: "merged", proposal });
      expect(await run(cli)).toMatchObject({ status: "current", proposal: null });
      expect((await cli.run("doctor")).stdout).not.toContain("carrel upgrade");

      for (const [path, text] of thisEdition().files)
        if (!["roles.yml", "legend.yml"].includes(path)) expect(read(cli, path), path).toBe(text);
      expect(read(cli, "carrel.yml")).toBe(settings);
      expect(cli.git("diff", main, "main", "--", ".github")).toBe("");
      expect(read(cli, "legend.yml")).toContain("name: precedes");
      const now = parse(read(cli, "roles.yml")).roles;
      expect(now.tally).toEqual(roles.tally);
      const chose = roles.assistant.for.includes("desktop") && roles.assistant.sees.includes("transcript");
      expect(now.assistant.sees.includes("transcript")).toBe(chose);

      const { reply } = await cli.say("How does clover fix nitrogen?");
      expect(await cli.text("show", reply?.citations[0] ?? "")).toContain("bacteria in its roots");
      expect(await cli.json("check")).toEqual(SOUND);
      const calls = cli.events("call.made").length;
      expect(await cli.json("replay")).toMatchObject({ calls, matched: calls });
    });
  },
);

describe("an upgrade in a folder", () => {
  let founded: Cli;
  beforeAll(async () => {
    founded = await Cli.holding();
  });

  test("is not due in a new library, nor from an earlier Carrel", async () => {
    const cli = founded.fork();
    expect(await cli.text("upgrade")).toContain("No upgrade is due");
    expect(await upgradeTo(cli, LATER, {}, "0.0.9")).toMatchObject({ status: "newer" });
    await upgradeTo(cli, LATER, { merge: true }, "99.0.0");
    expect(await run(cli)).toMatchObject({ status: "newer", proposal: null });
  });

  test("keeps an edit that she makes while it waits, and shows it beside ours", async () => {
    const cli = founded.fork();
    await upgradeTo(cli, LATER);
    cli.amend(PROMPT, /$/, "\nBe thorough.\n");
    const hers = read(cli, PROMPT);
    await cli.json("merge", "1");
    expect([read(cli, PROMPT), read(cli, "tests/extra.py")]).toEqual([hers, "print('ok')\n"]);
    expect(read(cli, "proposals/cases/1-upgrade.md")).toMatch(
      /Be thorough[\s\S]*Be brief[\s\S]*--take prompts/,
    );
    expect(await upgradeTo(cli, LATER)).toMatchObject({ status: "current" });
    expect(await cli.json("check")).toEqual(SOUND);
  });

  test("takes ours where she asks, in the same proposal", async () => {
    const cli = founded.fork();
    cli.amend(PROMPT, /^([\s\S]*)$/, "Mine.\n\n$1\nBe thorough.\n");
    await upgradeTo(cli, LATER);
    await expect(upgradeTo(cli, LATER, { take: ["nothing.md"] })).rejects.toThrow(`Name ${PROMPT}`);
    expect(await upgradeTo(cli, LATER, { take: [PROMPT] })).toMatchObject({ proposal: 1 });
    await upgradeTo(cli, LATER, { merge: true });
    expect(read(cli, PROMPT)).toBe(`Mine.\n\n${read(founded, PROMPT)}\nBe brief.\n`);
  });

  test("that follows another starts from what that one gave", async () => {
    const cli = founded.fork();
    cli.amend(PROMPT, /^/, "Mine.\n\n");
    await upgradeTo(cli, LATER, { merge: true });
    cli.git("rm", "--quiet", "tests/extra.py");
    cli.git("commit", "-m", "Remove it");
    const still: Changes = {
      ...LATER,
      [PROMPT]: (text) => `${text}\nBe very brief.\n`,
      "tests/extra.py": () => "2\n",
    };
    expect((await upgradeTo(cli.copy(), still, { merge: true })).files).toEqual([
      { path: PROMPT, outcome: "merged", conflicts: [] },
      { path: "tests/extra.py", outcome: "deleted", conflicts: [] },
    ]);
  });

  test("that she refused or reverted comes back only when she asks, or with other files", async () => {
    const cli = founded.fork();
    await upgradeTo(cli, LATER);
    await cli.json("reject", "1", "--reason", "Not now");
    expect(await upgradeTo(cli, LATER)).toMatchObject({ status: "refused", proposal: 1 });
    expect(await upgradeTo(cli, { "a.md": () => "A\n" }, { dryRun: true })).toMatchObject({ status: "due" });
    expect(await upgradeTo(cli, LATER, { again: true, merge: true })).toMatchObject({
      proposal: 2,
      merged: true,
    });
    cli.git("revert", "--no-edit", "-m", "1", "main");
    expect(await upgradeTo(cli, LATER)).toMatchObject({ status: "refused", proposal: 2 });
    await upgradeTo(cli, LATER, { again: true, merge: true });
    expect(read(cli, PROMPT)).toContain("Be brief.");
  });

  test("holds back a file that would fail check, until she has mended the cause", async () => {
    const cli = founded.fork();
    const template = "version: 1\nfor: Trying.\nroles:\n  performer:\n    model: novel\n";
    const changes = { ...LATER, "templates/novel.yml": () => template };
    const { files } = await upgradeTo(cli, changes, { merge: true });
    expect(files.filter(({ outcome }) => outcome === "held")).toMatchObject([
      { path: "templates/novel.yml" },
    ]);
    expect(await cli.json("check")).toEqual(SOUND);
    expect(await upgradeTo(cli, changes)).toMatchObject({ status: "current" });
    cli.amend("carrel.yml", /^models:$/m, "models:\n  novel: [offline]");
    await upgradeTo(cli, changes, { merge: true });
    expect(read(cli, "templates/novel.yml")).toBe(template);
  });

  test("needs two people where the rules do", async () => {
    const cli = founded.fork();
    cli.amend("carrel.yml", "two-person: false", "two-person: true");
    await expect(upgradeTo(cli, LATER, { merge: true })).rejects.toThrow("needs two people");
    expect(read(cli, PROMPT)).not.toContain("Be brief.");
  });
});
