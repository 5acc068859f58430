import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Repository } from "../../../src/base/git/repository.ts";
import { created, herGit, land, refreshed, write } from "./scratch.ts";

const BEFORE = { changed: "One.\nTwo.\n", gone: "Old.\n", notes: "Hers.\n" };
const CHANGES = { changed: "One.\nTwo.\nThree.\n", gone: null, "new/paper": "Herons eat fish.\n" };

function put({ dir }: Repository, files: Record<string, string | null>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    if (text === null) rmSync(join(dir, name));
    else writeFileSync(join(dir, name), text);
  }
}

const textOf = ({ dir }: Repository, name: string): string => readFileSync(join(dir, name), "utf8");
const status = ({ dir }: Repository): string => herGit(dir, "status", "--porcelain");

/** A work tree with an edit of hers, in which a move has been begun. */
async function begun(): Promise<{ repository: Repository; from: string; to: string }> {
  const repository = await created(false);
  const from = await land(repository, "main", BEFORE);
  const to = await write(repository, from, CHANGES);
  put(repository, { notes: "Hers, and more.\n" });
  writeFileSync(repository.privatePath("work-tree-move"), `main ${from} ${to}`);
  return { repository, from, to };
}

describe.each<[string, Record<string, string | null>, boolean]>([
  ["before any file", {}, false],
  ["between removing a file and writing it", { gone: null, changed: null }, false],
  ["with an empty file", { gone: null, changed: "" }, false],
  ["halfway through a changed file", { gone: null, changed: "One.\nTwo.\nTh" }, false],
  ["halfway through a new file", { ...CHANGES, "new/paper": "Herons e" }, false],
  ["before the index", CHANGES, false],
  ["before the ref", CHANGES, true],
])("a move that was stopped %s", (_, files, indexed) => {
  async function stopped(): ReturnType<typeof begun> {
    const scene = await begun();
    put(scene.repository, files);
    const lock = join(scene.repository.gitDir, indexed ? "refs/heads/main.lock" : "index.lock");
    if (indexed) herGit(scene.repository.dir, "add", ...Object.keys(CHANGES));
    writeFileSync(lock, "");
    utimesSync(lock, new Date("2020-01-01"), new Date("2020-01-01"));
    return scene;
  }

  test("can be made again, and her edit stays", async () => {
    const { repository, from, to } = await stopped();
    expect(await (await refreshed(repository)).advance("main", from, to)).toBe(true);
    expect([await repository.resolve("main"), status(repository)]).toEqual([to, "M notes"]);
  });

  test("leaves nothing behind when she does something else instead", async () => {
    const { repository, from } = await stopped();
    await (await refreshed(repository)).syncWorkTree();
    expect([await repository.resolve("main"), status(repository)]).toEqual([from, "M notes"]);
  });
});

test.each([
  ["changed", "One.\nTwo.\nMy own third.\n"],
  ["changed", "One.\n"],
  ["new/paper", "Herons eat frogs"],
])("what she wrote in %s after the stop is kept, and named: %j", async (name, text) => {
  const { repository, from, to } = await begun();
  put(repository, { ...CHANGES, [name]: text });
  await expect((await refreshed(repository)).advance("main", from, to)).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringContaining(name),
  });
  expect(textOf(repository, name)).toBe(text);
});

test("a file that she had before the move stays, though the move would have brought the same", async () => {
  const { repository } = await begun();
  put(repository, { "new/paper": CHANGES["new/paper"] });
  const later = new Date(Date.now() + 60_000);
  utimesSync(repository.privatePath("work-tree-move"), later, later);
  await (await refreshed(repository)).syncWorkTree();
  expect(textOf(repository, "new/paper")).toBe(CHANGES["new/paper"]);
});

test("a move that git gives up halfway is taken back at once", async () => {
  const repository = await created(false);
  const from = await land(repository, "main", { ...BEFORE, ".gitattributes": "new/* filter=full\n" });
  herGit(repository.dir, "config", "filter.full.smudge", "false");
  herGit(repository.dir, "config", "filter.full.required", "true");
  await expect(land(repository, "main", CHANGES)).rejects.toMatchObject({ code: "git-failed" });
  expect([await repository.resolve("main"), status(repository)]).toEqual([from, ""]);
  expect(existsSync(repository.privatePath("work-tree-move"))).toBe(false);
});

test("more new files than git names, whole or not, are no obstacle even with no note of the move", async () => {
  const repository = await created(false);
  await land(repository, "main", BEFORE);
  const names = Array.from({ length: 100 }, (_, number) => `${"long-name-".repeat(8)}${number}`);
  put(repository, Object.fromEntries(names.map((name, number) => [name, number % 2 ? "Whole.\n" : "Who"])));
  await land(repository, "main", Object.fromEntries(names.map((name) => [name, "Whole.\n"])));
  expect(status(repository)).toBe("");
});
