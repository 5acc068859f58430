import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { type ManifestKind, manifestEntryPath } from "../../../src/kernel/library/manifest.ts";
import type { Cli } from "../../support/cli.ts";
import { QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const NOTED = { time: "2027-01-04T09:00:00Z", reason: "testing" };

function commitEntry(cli: Cli, kind: ManifestKind, entry: { id: string }): void {
  const path = join(cli.dir, manifestEntryPath(kind, entry.id));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(entry));
  cli.git("add", "manifest");
  cli.git("commit", "-m", "Amend the manifest");
}

async function found(cli: Cli, query: string): Promise<string[]> {
  const { hits } = await cli.json<{ hits: { name: string }[] }>("search", query, "--in", "store");
  return hits.map(({ name }) => name);
}

test("a correction retitles a work in search and citations, and a tombstone withdraws it", async () => {
  const cli = stage.open();
  const work =
    /(\w+)\.json$/.exec(cli.git("grep", "-l", "Mulch in dry", "--", "manifest/works").trim())?.[1] ?? "";
  expect(await found(cli, "xeriscaping")).toEqual([]);

  const correction = { id: "0123456789abcdef", work, ...NOTED, fields: { title: "Xeriscaping" } };
  commitEntry(cli, "corrections", correction);
  expect(await found(cli, "xeriscaping")).toEqual(["mulch.md"]);
  expect(await cli.text("search", "evaporation")).toContain("Xeriscaping");

  commitEntry(cli, "tombstones", { id: work, ...NOTED });
  expect(await found(cli, "evaporation")).toEqual([]);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("an edge that she takes off the branch by hand is not recorded as accepted", async () => {
  const cli = stage.open({ scribe: scribing("mulch|related|soil", "straw|subset|mulch") });
  const { proposal } = await cli.say(QUESTION);
  cli.git("switch", `proposal/${proposal}`);
  cli.git("rm", "map/*/000001_*");
  cli.git("commit", "-m", "Not this one");
  cli.git("switch", "main");
  await cli.json("merge", String(proposal));

  const [kept] = await cli.map();
  expect(kept).toMatchObject({ subject: "straw" });
  expect(cli.events("proposal.merged").at(-1)).toMatchObject({ items: [`edge:${kept?.hash}`] });
  expect(cli.events("items.dropped")).toHaveLength(1);
  expect(await cli.json("proposals")).toEqual({ proposals: [] });
});
