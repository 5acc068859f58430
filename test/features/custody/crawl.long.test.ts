import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { Cli } from "../../support/cli.ts";
import { NOTES } from "../../support/stage.ts";
import { commitAll, crawled, move, pathOf, put } from "./damage.ts";

const BEANS = "# Beans on poles\n\nRunner beans climb anticlockwise.\n";
let library: Cli;

beforeAll(async () => {
  library = await Cli.holding({ ...NOTES, "blob.bin": Buffer.from([0, 1, 2, 0, 255]) });
});

test("a whole library passes, and a change that is not committed is damage in the folder", async () => {
  const cli = library.copy();
  const master = pathOf(cli, "masters", "mulch");
  expect(await crawled(cli)).toMatchObject({ exit: 0, damage: [] });
  put(cli, master, "scribble");
  expect(await crawled(cli)).toMatchObject({
    exit: 1,
    listed: 5,
    hashed: 5,
    damage: [{ kind: "altered", path: master, finding: null }],
    uncommitted: [master],
  });
});

test("moved files get one proposal that only adds, after which the library is whole", async () => {
  const cli = library.copy();
  move(cli, pathOf(cli, "masters", "mulch"), "store/masters/garden/my mulch.md");
  move(cli, pathOf(cli, "quarantine", "blob"), "oddments/blob.bin");
  commitAll(cli);
  const first = await crawled(cli);
  expect(first.exit).toBe(1);
  expect(first.damage.map(({ kind, to, proposal }) => [kind, to, proposal]).sort()).toEqual([
    ["moved", "oddments/blob.bin", 2],
    ["moved", "store/masters/garden/my mulch.md", 2],
  ]);
  expect((await crawled(cli)).damage).toEqual(first.damage);
  expect(cli.events("mending.proposed")).toHaveLength(2);
  await cli.json("merge", "2");
  expect(cli.git("diff", "--name-only", "--diff-filter=a", "HEAD^", "HEAD")).toBe("");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  expect(await crawled(cli)).toMatchObject({ exit: 0, hashed: 5 });
});

test("a moved access copy is searched before and after its move is merged, in an old index and in a new one", async () => {
  const cli = library.copy();
  const found = async (reader: Cli) =>
    (await reader.json("search", "mulch", "--in", "store")).hits.map(({ pointer, text }) => [pointer, text]);
  const before = await found(cli);
  expect(before).not.toEqual([]);
  move(cli, pathOf(cli, "access", "mulch"), "store/access/garden/mulch.md");
  commitAll(cli);
  expect(await found(cli)).toEqual(before);
  expect(await found(cli.copy())).toEqual(before);
  await crawled(cli);
  await cli.json("merge", "2");
  expect(await found(cli)).toEqual(before);
  expect(await found(cli.copy())).toEqual(before);
});

test("an access copy is searched wherever it lies, and no longer once it is deleted from there", async () => {
  const cli = library.copy();
  const search = () => cli.text("search", "mulch", "--in", "store");
  const before = await search();
  move(cli, pathOf(cli, "access", "mulch"), "oddments/mulch.txt");
  commitAll(cli);
  expect(await search()).toBe(before);
  cli.git("rm", "oddments/mulch.txt");
  commitAll(cli);
  expect(await search()).toContain("The text of 1 held file was changed or deleted");
});

test("a source that is deleted together with its manifest entries is missing, until that is undone", async () => {
  const cli = library.copy();
  const master = pathOf(cli, "masters", "mulch");
  const id = sha256(readFileSync(join(cli.dir, master)));
  cli.git("rm", master, pathOf(cli, "access", "mulch"), ...cli.git("grep", "-l", id, "manifest").split("\n"));
  const commit = commitAll(cli, "Tidier");
  expect(await crawled(cli)).toMatchObject({
    exit: 1,
    damage: [{ kind: "missing", path: master, commit, author: "Tidier", finding: 1 }],
  });
  cli.git("revert", "--no-edit", commit);
  expect(await crawled(cli)).toMatchObject({ exit: 0, damage: [], confirmed: [1] });
});

test("a master that was moved into the inbox is put back, since the inbox is emptied", async () => {
  const cli = library.copy();
  const master = pathOf(cli, "masters", "mulch");
  move(cli, master, "store/inbox/mulch.md");
  commitAll(cli);
  await cli.json("merge", String((await crawled(cli)).damage[0]?.proposal));
  expect(readFileSync(join(cli.dir, master), "utf8")).toBe(NOTES["mulch.md"]);
});

test("untracked files go to intake once, and are catalogued where they lie", async () => {
  const cli = library.copy();
  put(cli, "store/masters/beans.md", BEANS);
  put(cli, "store/masters/clover again.md", NOTES["clover.md"] ?? "");
  put(cli, "store/masters/.DS_Store", "clutter");
  commitAll(cli);
  const { damage } = await crawled(cli);
  expect(damage.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    "untracked store/masters/beans.md",
    "untracked store/masters/clover again.md",
  ]);
  expect((await crawled(cli)).damage).toEqual(damage);
  for (const { proposal } of damage) await cli.json("merge", String(proposal));
  expect(await cli.json("search", "anticlockwise")).toMatchObject({ hits: [{ name: "beans.md" }] });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  expect(await crawled(cli)).toMatchObject({ exit: 0, listed: 7 });
});

test("an altered file names its commit and author, and a crawl reopens or confirms the fix", async () => {
  const cli = library.copy();
  const master = pathOf(cli, "masters", "mulch");
  put(cli, master, "Mulch does nothing.");
  const commit = commitAll(cli, "Second Reader");
  put(cli, "notes.txt", "A later commit, which is not to blame.");
  commitAll(cli);
  const { exit, damage } = await crawled(cli);
  expect(exit).toBe(1);
  expect(damage).toMatchObject([
    { kind: "altered", path: master, commit, author: "Second Reader", finding: 1 },
  ]);
  expect(damage[0]?.message).toContain(`Commit ${commit.slice(0, 12)} by Second Reader`);

  await cli.say("/finding 1 fixed I think so");
  expect(await crawled(cli)).toMatchObject({ reopened: [1], damage: [{ finding: 1, status: "open" }] });
  cli.git(...(/git (checkout .*)$/.exec(damage[0]?.message ?? "")?.[1] ?? "").split(" "));
  commitAll(cli);
  await cli.say("/finding 1 fixed Put it back");
  expect(await crawled(cli)).toMatchObject({ exit: 0, confirmed: [1], damage: [] });
  expect(cli.events("finding.raised")).toHaveLength(1);
});

test("a missing file is a dated finding, raised once, which she may call expected", async () => {
  const cli = library.copy();
  cli.git("rm", pathOf(cli, "access", "clover"));
  commitAll(cli);
  cli.time = "2026-03-04T05:06:07Z";
  expect(await crawled(cli)).toMatchObject({ exit: 1, damage: [{ kind: "missing", finding: 1 }] });
  await cli.say("/finding 1 expected It is gone for good");
  expect(await crawled(cli)).toMatchObject({ exit: 0, damage: [{ status: "expected" }] });
  expect(cli.events("finding.raised")).toMatchObject([
    {
      kind: "missing-file",
      message: expect.stringMatching(/access copy of clover\.md.*found this on 2026-03-04/),
    },
  ]);
});

test("a right pointer does not vouch for the large file behind it", async () => {
  const cli = library.copy();
  const text = String(NOTES["mulch.md"]);
  const hash = sha256(text);
  const object = `.git/lfs/objects/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`;
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${text.length}\n`;
  put(cli, pathOf(cli, "masters", "mulch"), pointer);
  commitAll(cli);
  put(cli, object, text);
  expect((await crawled(cli)).damage).toEqual([]);
  put(cli, object, text.toUpperCase());
  expect((await crawled(cli)).damage).toMatchObject([{ kind: "altered", sha256: hash }]);
  rmSync(join(cli.dir, object));
  expect((await crawled(cli)).damage).toMatchObject([{ kind: "missing", sha256: hash }]);
});
