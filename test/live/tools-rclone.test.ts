import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Mirrored } from "../../src/features/backup/mirror.ts";
import { folder } from "../base/git/scratch.ts";
import { Cli, folderOf } from "../support/cli.ts";
import { FACT, NOTES, scribing, stageFor } from "../support/stage.ts";

const stage = stageFor({ ...NOTES, "diary.md": "# Diary\n\nThe quinsy came back after the regatta.\n" });

/** The remote `drive:` is a new local folder, so that no test reaches anything else. */
function withDrive(cli: Cli): string {
  const drive = folder();
  cli.env.PATH = process.env.PATH ?? "";
  cli.env.HOME = folder();
  cli.env.CARREL_RCLONE_CONFIG = `[drive]\ntype = alias\nremote = ${drive}\n`;
  return drive;
}

/** Every name and every file, in lower case, and again with each run of hex digits decoded. */
function everythingIn(dir: string): string {
  const names = readdirSync(dir, { recursive: true, encoding: "utf8" });
  const files = names.map((name) => join(dir, name)).filter((path) => statSync(path).isFile());
  return withHexDecoded([...names, ...files.map((path) => readFileSync(path, "utf8"))].join("\n"));
}

function withHexDecoded(text: string): string {
  const runs = (text.match(/[0-9a-f]{8,}/gi) ?? []).flatMap((run) => [run, run.slice(1)]);
  return [text, ...runs.map((run) => Buffer.from(run, "hex").toString())].join("\n").toLowerCase();
}

async function mergeAll(cli: Cli): Promise<void> {
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  for (const { number } of proposals) await cli.json("merge", String(number), "--reason", "for the marzipan");
}

test("the copy has sources, drafts and a decoded map, and no word that is private or has become so", async () => {
  const cli = stage.open({ scribe: scribing("mulch|causes|soil moisture|slower evaporation") });
  const copy = join(withDrive(cli), "My library");
  const { conversation, turn } = await cli.say("My aunt Philippa asks: what does mulch do to soil?");
  stage.players = { scribe: scribing("straw dust|causes|quinsy|inflamed tonsils") };
  await cli.say("Straw dust gives Bartholomew quinsy.", conversation);
  stage.players = { scribe: scribing("clover|causes|bloat|frothy rumen") };
  const regretted = await cli.say("Clover gave the neighbour's heifer bloat.", conversation);
  await cli.say(`/draft ${/t\d+/.exec(turn)?.[0]} as zeppelin`, conversation);
  await cli.say("/draft as essay\nGardens reward patience more than they reward expense.", conversation);
  await mergeAll(cli);
  const { proposal } = await cli.add({ "waiting.md": "# Unapproved\n\nNobody has approved the kumquat.\n" });

  // The first edge rests on a source, and the others only on what she said.
  expect(await cli.json("mirror", "--copy", "drive:My library")).toMatchObject({
    copy: { done: { edges: 1, fromTranscript: 2 } },
  });
  await cli.say([2, 3].map((edge) => `/share ${edge} It may go`).join("\n"), conversation);
  expect(await cli.json("mirror")).toMatchObject({
    backup: null,
    copy: { done: { sources: 3, edges: 3, drafts: 1 } },
  });
  expect(readFileSync(join(copy, "map.md"), "utf8")).toMatch(
    /mulch .* soil moisture \(mechanism: slower evaporation\)/,
  );
  expect(readdirSync(join(copy, "holdings")).join()).toContain("mulch-in-dry-summers");
  const never = ["philippa", "bartholomew", "heifer", "zeppelin", "marzipan", "kumquat"];
  const later = ["quinsy", "tonsils", "regatta", "frothy"];
  const library = withHexDecoded(cli.git("log", "--patch", "--all"));
  const found = (words: string[], text: string): string[] => words.filter((word) => text.includes(word));
  expect(found(never, library)).toEqual(never);
  expect(found([...never, ...later], everythingIn(copy))).toEqual(later);

  await cli.json("reject", String(proposal), "--reason", "not wanted");
  await cli.say("/personal quinsy @bart", conversation);
  await cli.say(`/withhold ${/t\d+/.exec(regretted.turn)?.[0]} it is gossip`, conversation);
  for (const merged of [false, true]) {
    if (merged) await mergeAll(cli);
    await cli.json("mirror");
    const kept = [FACT.toLowerCase(), "reward patience", "slower evaporation"];
    expect(found([...never, ...later, ...kept], everythingIn(copy))).toEqual(kept);
  }
}, 300_000);

test("a folder that holds anything but this library's copy is left untouched", async () => {
  const cli = stage.open();
  const drive = withDrive(cli);
  const refusal = async (by: Cli, ...args: string[]): Promise<string | undefined> =>
    (JSON.parse((await by.run("--json", "mirror", ...args)).stdout) as Mirrored).copy?.problems[0]?.message;
  const hers = folderOf({ "README.md": "mine", "taxes/2025.txt": "mine" });
  const before = everythingIn(hers);
  expect(await refusal(cli, "--copy", hers)).toContain("Carrel did not put there");
  expect(everythingIn(hers)).toBe(before);
  expect(await refusal(cli, "--copy", "nowhere:x")).toContain("rclone listremotes");

  await cli.json("mirror", "--copy", "drive:");
  const other = new Cli(folder(), cli.env);
  other.time = "2026-05-05T05:05:05Z";
  await other.json("init", ".");
  expect(await refusal(other, "--copy", "drive:")).toContain("another library");

  writeFileSync(join(drive, "holdings", "notes.txt"), "mine");
  expect(await refusal(cli)).toContain("holdings/notes.txt");
  expect(existsSync(join(drive, "holdings", "notes.txt"))).toBe(true);
  expect(cli.events("finding.raised").at(-1)).toMatchObject({ kind: "copy-failed" });
}, 300_000);
