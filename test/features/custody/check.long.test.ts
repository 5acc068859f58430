import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { Repository } from "../../../src/base/git/repository.ts";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { rebuildRequest, replayLibrary } from "../../../src/features/custody/replay.ts";
import { Resolver } from "../../../src/features/custody/resolver.ts";
import { snapshotOfCommit } from "../../../src/features/custody/snapshot.ts";
import { casePath } from "../../../src/kernel/library/case-file.ts";
import { entryPath, turnPath } from "../../../src/kernel/record/paths.ts";
import { cloned, closedLater, folder, herGit, land } from "../../base/git/scratch.ts";
import { copyOf } from "../../kernel/library/scratch.ts";
import { forgeEntry } from "../../kernel/record/forgery.ts";
import { RUNTIME } from "../../support/features.ts";
import { EDGE_FILE, HOLDING, MASTER, QUESTION, soundLibrary, TOOL_ROUND } from "./sound-library.ts";

const TURN = turnPath("t1");
const ALTERED = QUESTION.replace("delay", "relay");
const SOUND = { ok: true, faults: [] };
const REPLAYED = { calls: 2, matched: 2, faults: [] };

let sound: string;
beforeAll(async () => {
  sound = await soundLibrary();
});

async function library(): Promise<Repository> {
  return closedLater(await Repository.open(copyOf(sound)));
}

async function faultsIn(dir: string): Promise<string[]> {
  return (await checkLibrary(dir, RUNTIME)).faults.map(({ rule, where }) => `${rule} ${where}`);
}

function plainCopy(): string {
  const dir = copyOf(sound);
  herGit(dir, "checkout", "record");
  rmSync(join(dir, ".git"), { recursive: true });
  return dir;
}

describe("a clone", () => {
  test.each([[[]], [["--depth=1"]], [["--bare"]], [["--filter=blob:none"]]])(
    "made with %j checks and replays with no index",
    async (options) => {
      const home = await library();
      herGit(home.dir, "config", "uploadpack.allowFilter", "true");
      const clone = await cloned(home, ...options);
      expect(await checkLibrary(clone.dir, RUNTIME)).toEqual(SOUND);
      expect(await replayLibrary(clone.dir, RUNTIME)).toEqual(REPLAYED);
    },
  );

  test("answers for its own commits, pushed or not", async () => {
    const { dir } = await cloned(await library());
    writeFileSync(join(dir, MASTER.path), "Other words");
    herGit(dir, "commit", "-am", "Edit a master");
    herGit(dir, "checkout", "record");
    writeFileSync(join(dir, TURN), ALTERED);
    herGit(dir, "commit", "-am", "Edit a turn");
    expect(await faultsIn(dir)).toEqual(
      expect.arrayContaining([`master-hash ${MASTER.path}`, `file-hash ${TURN}`, `history-add-only ${TURN}`]),
    );
    expect((await checkLibrary(dir, RUNTIME)).faults[0]?.message).toContain("only this folder");
    expect(await replayLibrary(dir, RUNTIME)).toMatchObject({ calls: 2, matched: 0 });
  });

  test("is still examined when its home is gone", async () => {
    const home = await library();
    const clone = await cloned(home);
    rmSync(home.dir, { recursive: true });
    expect(await faultsIn(clone.dir)).toEqual(["home-unreachable origin"]);
    expect(await replayLibrary(clone.dir, RUNTIME)).toMatchObject({ calls: 2, matched: 2 });
  });
});

describe("one changed byte in an old turn", () => {
  test("is named with its commit, even once it has been changed back", async () => {
    const repository = await library();
    const commit = await land(repository, "record", { [TURN]: ALTERED });
    await land(repository, "record", { [TURN]: QUESTION });
    expect((await checkLibrary(repository.dir, RUNTIME)).faults).toContainEqual({
      rule: "history-add-only",
      where: TURN,
      message: expect.stringContaining(commit),
    });
  });

  test("is named when history was rewritten to hide it", async () => {
    const { dir } = await library();
    herGit(dir, "checkout", "--detach", "record~1");
    writeFileSync(join(dir, TURN), ALTERED);
    herGit(dir, "commit", "-a", "--amend", "--no-edit");
    herGit(dir, "cherry-pick", "record");
    herGit(dir, "checkout", "-B", "record");
    expect(await faultsIn(dir)).toEqual(["record-rewritten record", `file-hash ${TURN}`]);
  });

  test("is named in a second work tree, before any commit", async () => {
    const [{ dir }, second] = [await library(), folder()];
    herGit(dir, "worktree", "add", "--detach", second, "record");
    expect(await checkLibrary(second, RUNTIME)).toEqual(SOUND);
    writeFileSync(join(second, TURN), ALTERED);
    expect(await faultsIn(dir)).toEqual([`uncommitted-change ${TURN}`]);
  });
});

describe("a plain copy of the record", () => {
  test("is verified without git", async () => {
    const dir = plainCopy();
    writeFileSync(join(dir, ".DS_Store"), "");
    expect(await checkLibrary(dir, RUNTIME)).toEqual(SOUND);
    writeFileSync(join(dir, TURN), ALTERED);
    expect(await faultsIn(dir)).toEqual([`file-hash ${TURN}`]);
  });

  test("shows an entry that was edited, and one that was taken out", async () => {
    const dir = plainCopy();
    const entry = join(dir, entryPath(2));
    writeFileSync(entry, readFileSync(entry, "utf8").replace('"testing"', '"resting"'));
    expect(await faultsIn(dir)).toEqual([`entry-chain ${entryPath(2)}`]);
    rmSync(entry);
    expect(await faultsIn(dir)).toEqual([`entry-number ${entryPath(2)}`, `file-unlisted ${TURN}`]);
  });
});

describe("check", () => {
  test("finds through main that the record was cut short, with no memory of it", async () => {
    const home = await library();
    herGit(home.dir, "branch", "-f", "record", "record~1");
    expect(await faultsIn((await cloned(home)).dir)).toEqual([
      `case-anchor ${casePath(1)}`,
      `edge-unrecorded ${EDGE_FILE.path}`,
    ]);
  });

  test("leaves alone her uncommitted settings and inbox, but not a master", async () => {
    const { dir } = await library();
    writeFileSync(join(dir, "carrel.yml"), "half: [written");
    writeFileSync(join(dir, "store", "new.txt"), "New");
    writeFileSync(join(dir, MASTER.path), "Other words");
    expect(await faultsIn(dir)).toEqual([`uncommitted-change ${MASTER.path}`]);
  });

  test("holds edges to the last good legend", async () => {
    const repository = await library();
    await land(repository, "main", { "legend.yml": "operators: 3\n", [EDGE_FILE.path]: "scribble" });
    expect(await faultsIn(repository.dir)).toEqual([
      "governance-file legend.yml:1",
      `edge-malformed ${EDGE_FILE.path}`,
    ]);
  });

  test("passes over events and manifest folders of a later version", async () => {
    const repository = await library();
    await forgeEntry(repository, { events: [{ type: "grove.tended", trees: 3 }] });
    await land(repository, "main", { "manifest/annotations/ab/abc.json": "{}" });
    expect(await checkLibrary(repository.dir, RUNTIME)).toEqual(SOUND);
  });
});

describe("check and replay", () => {
  test("still resolve old citations of a source that was taken off main", async () => {
    const repository = await library();
    const paths = [...Object.keys(HOLDING), EDGE_FILE.path];
    await land(repository, "main", Object.fromEntries(paths.map((path) => [path, null])));
    expect(await checkLibrary(repository.dir, RUNTIME)).toEqual(SOUND);
    expect(await replayLibrary(repository.dir, RUNTIME)).toEqual(REPLAYED);
  });

  test.each([
    ["an entry", (repository: Repository) => forgeEntry(repository, { fields: { format: 2 } })],
    ["carrel.yml", (repository: Repository) => land(repository, "main", { "carrel.yml": "format: 2\n" })],
  ])("refuse a newer format in %s", async (_, upgrade) => {
    const repository = await library();
    await upgrade(repository);
    await expect(checkLibrary(repository.dir, RUNTIME)).rejects.toMatchObject({ code: "newer-format" });
    await expect(replayLibrary(repository.dir, RUNTIME)).rejects.toMatchObject({ code: "newer-format" });
  });

  test("refuse a folder that is no library", async () => {
    await expect(checkLibrary(folder(), RUNTIME)).rejects.toMatchObject({ code: "not-a-library" });
    await expect(replayLibrary(folder(), RUNTIME)).rejects.toMatchObject({ code: "not-a-library" });
  });
});

test("a tool round is rebuilt word for word, its parent's sections first", async () => {
  const repository = await library();
  const record = await snapshotOfCommit(repository, "record");
  const { events } = JSON.parse(String(await record.read(entryPath(3))));
  const rebuilt = await rebuildRequest(new Resolver(record, repository), events[2].manifest);
  expect(rebuilt).toMatchObject({ sections: TOOL_ROUND });
});
