import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { Drilled } from "../../../src/features/backup/drill.ts";
import { folder, herGit } from "../../base/git/scratch.ts";
import { Cli, folderOf } from "../../support/cli.ts";
import { NOTES, QUESTION } from "../../support/stage.ts";

let cli: Cli;
let backup: string;
let sound: string;

beforeAll(async () => {
  cli = await Cli.holding(NOTES);
  await cli.say(QUESTION);
  [backup, sound] = [join(folder(), "new", "backup.git"), folder()];
  await cli.json("mirror", "--backup", backup);
  cpSync(backup, sound, { recursive: true });
});

async function drillAfter(damage: () => void): Promise<string[]> {
  damage();
  const { code, stdout } = await cli.run("--json", "drill");
  rmSync(backup, { recursive: true, force: true });
  cpSync(sound, backup, { recursive: true });
  expect(code).toBe(1);
  return (JSON.parse(stdout) as Drilled).problems.map((problem) => problem.code);
}

test("a backup whose stored bytes have rotted fails the drill, which is a finding", async () => {
  const oid = cli.git("rev-parse", "record:transcript/00/00/000001.md");
  const problems = await drillAfter(() => {
    const packs = join(backup, "objects", "pack");
    const pack = readdirSync(packs).find((name) => name.endsWith(".pack"));
    const file = pack ? join(packs, pack) : join(backup, "objects", oid.slice(0, 2), oid.slice(2));
    const bytes = readFileSync(file);
    rmSync(file);
    writeFileSync(file, bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 8));
  });
  expect(problems).toEqual(["git-failed"]);
  expect(cli.events("backup.drilled")).toMatchObject([{ problems, record: null }]);
  expect(await cli.text("findings")).toContain("could not be restored");
  expect((await cli.run("doctor")).stdout).toContain("The last drill of the backup");
});

test("a backup in which a turn was changed, though git finds it sound, fails check and replay", async () => {
  const problems = await drillAfter(() => {
    const clone = folder();
    herGit(clone, "clone", "--quiet", "--branch", "record", backup, ".");
    writeFileSync(join(clone, "transcript/00/00/000001.md"), QUESTION.replace("mulch", "gravy"));
    herGit(clone, "commit", "--all", "--amend", "--no-edit");
    herGit(clone, "push", "--force", "origin", "record");
  });
  expect(problems).toEqual(expect.arrayContaining(["other-library", "file-hash", "call-hash"]));
});

test("a sound backup restores a working library, closes the finding, and is named nowhere on the record", async () => {
  const into = join(folder(), "restored");
  const drilled = await cli.json<Drilled>("drill", "--into", into);
  expect(drilled).toMatchObject({ ok: true, matched: drilled.calls, problems: [] });
  expect(drilled.calls).toBeGreaterThan(0);
  expect(await new Cli(into).text("show", "turn:t1")).toBe(QUESTION);
  expect(existsSync(join(into, "carrel.yml"))).toBe(true);
  expect(cli.events("fix.checked")).toMatchObject([{ kind: "drill-failed", outcome: "confirmed" }]);
  expect(cli.git("log", "--patch", "--all")).not.toContain("backup.git");
  expect(await cli.failure("drill", "--into", into)).toMatchObject({ exit: 2, code: "bad-input" });
});

test("a folder of hers, the library itself and an unusable address are refused, and no password is repeated", async () => {
  const hers = folderOf({ "thesis.txt": "mine" });
  for (const address of [hers, ".", "inner/backup", "", "ftp://ada:hunter22@127.0.0.1/x"]) {
    const failure = await cli.failure("mirror", "--backup", address);
    expect(failure).toMatchObject({ exit: 2, code: "bad-input" });
    expect(failure.message).not.toContain("hunter22");
  }
  expect(readdirSync(hers)).toEqual(["thesis.txt"]);
});

test("without rclone the backup is still made, and she is told what to install", async () => {
  const { code, stdout } = await cli.run("mirror", "--copy", folder());
  expect(code).toBe(1);
  expect(stdout).toMatch(/is up to date[\s\S]*needs rclone/);
});
