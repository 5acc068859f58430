import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commitMessage } from "../../../src/base/git/commit-message.ts";
import { blobId, Repository } from "../../../src/base/git/repository.ts";
import { closedLater, created, folder, herGit, land, STAMP, withEnvironment, write } from "./scratch.ts";

async function collected<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

describe("opening", () => {
  test("finds a repository from any of its folders, and none elsewhere", async () => {
    const { dir } = await created(false);
    mkdirSync(join(dir, "a/b"), { recursive: true });
    for (const inside of ["a/b", ".git/refs"]) {
      expect(await Repository.open(join(dir, inside))).toMatchObject({
        dir,
        gitDir: join(dir, ".git"),
        bare: false,
      });
    }
    expect(herGit(dir, "config", "receive.denyCurrentBranch")).toBe("updateInstead");
    expect(await Repository.open(folder())).toBeNull();
    expect(await Repository.open(join(folder(), "absent"))).toBeNull();
  });

  test("says so when git is not installed", async () => {
    await withEnvironment({ PATH: folder() }, async () => {
      await expect(Repository.open(folder())).rejects.toThrow("Git is not installed");
    });
  });
});

describe("reading", () => {
  test("takes any path literally", async () => {
    const repository = await created();
    const paths = [
      'a "b"\\c',
      "咖啡/é 😀.md",
      "*",
      ":(top)x",
      "line\nbreak",
      "-dash",
      "tab\t",
      "cr\r",
      "A",
      "a",
    ];
    const commit = await write(repository, null, Object.fromEntries(paths.map((path) => [path, path])));
    for (const path of paths) {
      expect(String(await repository.read(commit, path))).toBe(path);
      expect(await repository.list(commit, path)).toEqual([
        { path, mode: "100644", oid: blobId(Buffer.from(path)) },
      ]);
    }
    for (const path of ["咖啡", "absent", "./a", "../a", "", "a/b"])
      expect(await repository.read(commit, path)).toBeNull();
  });

  test("answers many reads at once, of objects written after the first", async () => {
    const repository = await created();
    const contents = [0, 1, 65_535, 65_536, 3_000_000, 7].map((size) => Buffer.alloc(size, `\n\0${size}`));
    expect(await repository.readBlob(blobId(Buffer.alloc(0)))).toBeNull();
    const oids = await repository.writeBlobs(contents);
    expect(oids).toEqual(contents.map(blobId));
    const read = await Promise.all(oids.map((oid) => repository.readBlob(oid)));
    expect(read.map((content) => content && blobId(content))).toEqual(oids);
  });

  test("a request that kills the reader fails alone, and reading goes on after a close", async () => {
    const repository = await created();
    const commit = await land(repository, "main", { a: "1" });
    const [fatal, next] = await Promise.allSettled([
      repository.resolve("main@{upstream}"),
      repository.read(commit, "a"),
    ]);
    expect(fatal).toMatchObject({ reason: { code: "git-failed" } });
    expect(next).toEqual({ status: "fulfilled", value: Buffer.from("1") });
    const [, resolved] = await Promise.all([repository.close(), repository.resolve("main")]);
    expect(resolved).toBe(commit);
  });

  test("history follows first parents, oldest first, with each commit's changes", async () => {
    const repository = await created();
    const first = await write(repository, null, { a: "1", "d/b": "2" });
    const side = await write(repository, first, { s: "3" });
    const empty = await write(repository, first, {});
    const files = [{ path: "s", oid: blobId(Buffer.from("3")) }];
    const merge = await repository.commit({ ...STAMP, parents: [empty, side], files });
    const last = await write(repository, merge, { a: "4", "d/b": null, moved: "2" });

    const all = await collected(repository.history(null, last));
    expect(
      all.map(({ commit, parents, changes }) => [
        commit,
        parents,
        changes.map((c) => `${c.status} ${c.path}`),
      ]),
    ).toEqual([
      [first, [], ["added a", "added d/b"]],
      [empty, [first], []],
      [merge, [empty, side], ["added s"]],
      [last, [merge], ["modified a", "deleted d/b", "added moved"]],
    ]);
    expect(all[0]?.message).toBe("Test\n\nActor: reader\nReason: testing\n");
    expect(await repository.changes(merge, last)).toEqual(all[3]?.changes);
    expect(await repository.changes(merge, last, "d")).toEqual([
      { path: "d/b", status: "deleted", mode: "100644", oid: blobId(Buffer.from("2")) },
    ]);
    expect(await collected(repository.history(first, last, "s"))).toEqual([all[2]]);
    await expect(collected(repository.history("1".repeat(40), last))).rejects.toMatchObject({
      code: "git-failed",
    });
    expect(await repository.isAncestor(side, last)).toBe(true);
    expect(await repository.isAncestor(last, side)).toBe(false);
    expect(await repository.isAncestor("1".repeat(40), last)).toBe(false);
    expect(await repository.mergeBase(side, empty)).toBe(first);
  });

  test("a trial merge gives its changes, or null on conflict", async () => {
    const repository = await created();
    const base = await write(repository, null, { a: "1", "inbox/x": "paper" });
    const ours = await write(repository, base, { a: "2", "inbox/y": "new" });
    const shelved = await write(repository, base, { "inbox/x": null, "masters/x": "paper" });
    expect((await repository.mergeTree(ours, shelved))?.map((change) => change.path)).toEqual([
      "inbox/x",
      "masters/x",
    ]);
    expect(await repository.mergeTree(ours, await write(repository, base, { a: "3" }))).toBeNull();
    expect(await repository.mergeTree(ours, await write(repository, null, { z: "3" }))).toBeNull();
  });
});

describe("committing", () => {
  test("gives the same id whatever the user's settings, and leaves no ref", async () => {
    const texts = { "É.md": "a\r\n", "a.md": "1", "A.md": "2" };
    const plain = await created();
    const expected = await collected(plain.history(null, await write(plain, null, texts)));
    expect(herGit(plain.dir, "for-each-ref")).toBe("");

    const settings = folder();
    writeFileSync(join(settings, "reference-transaction"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    writeFileSync(
      join(settings, "config"),
      `[core]\nautocrlf=true\nignoreCase=true\nhooksPath=${settings}\n[commit]\ngpgSign=true\n[color]\nui=always
      [log]\nshowRoot=false\nfollow=true\ndecorate=full\n[diff]\nrenames=copies\norderFile=absent\n[init]\ndefaultBranch=trunk
      [i18n]\nlogOutputEncoding=UTF-16\n[safe]\nbareRepository=explicit\n[user]\nuseConfigOnly=true\n`,
    );
    const environment = {
      GIT_CONFIG_GLOBAL: join(settings, "config"),
      GIT_DIR: plain.dir,
      GIT_GLOB_PATHSPECS: "1",
    };
    await withEnvironment(environment, async () => {
      for (const repository of [await created(false), await created(true)]) {
        const commit = await land(repository, "main", texts);
        expect(await collected(repository.history(null, commit))).toEqual(expected);
      }
    });
  });

  test("a replace ref does not change what is read", async () => {
    const made = await created();
    const commit = await write(made, null, { a: "true" });
    herGit(made.dir, "replace", commit, await write(made, null, { a: "false" }));
    expect(String(await closedLater(await Repository.open(made.dir)).read(commit, "a"))).toBe("true");
  });

  test.each(["../x", "/x", "a//b", ".git/config", "a/.GIT/x", "a\0b", ""])(
    "refuses the path %j",
    async (path) => {
      await expect(write(await created(), null, { [path]: "x" })).rejects.toMatchObject({
        code: "bad-input",
      });
    },
  );

  test("no text can forge a trailer", () => {
    const message = commitMessage({
      subject: "Actor: a\n\nReason: b",
      actor: "c\rActor: d",
      reason: `e\u2028Actor: f${"g".repeat(9000)}`,
    });
    expect(message.match(/^(Actor|Reason): ./gm)).toEqual(["Actor: c", "Reason: e"]);
    expect(
      execFileSync("git", ["interpret-trailers", "--parse"], { input: message }).toString().split("\n"),
    ).toHaveLength(3);
    expect(message.length).toBeLessThan(1100);
  });

  test.each([
    ["Fixes #12", "Fixes issue #12"],
    ["closes:\nowner/repo#3", "closes: issue owner/repo#3"],
    ["resolved GH-4", "resolved issue GH-4"],
    ["fix https://forge.test/o/r/issues/5", "fix issue https://forge.test/o/r/issues/5"],
    ["tidy [skip ci]", "tidy (skip ci)"],
    ["fix the prefix #1", "fix the prefix #1"],
  ])("%j gives the forge no order", (text, written) => {
    expect(commitMessage({ subject: text, actor: "a", reason: text })).toBe(
      `${written}\n\nActor: a\nReason: ${written}\n`,
    );
  });

  test("tidying joins packs, and keeps a commit that no branch holds yet", async () => {
    const repository = await created();
    herGit(repository.dir, "config", "fastimport.unpackLimit", "0");
    let commit = await write(repository, null, { first: "1" });
    for (let index = 0; index < 30; index++) commit = await write(repository, commit, { n: `${index}` });
    await Promise.all([repository.tidy(), repository.tidy()]);
    expect(readdirSync(join(repository.dir, "objects/pack")).length).toBeLessThan(10);
    expect(String(await repository.read(commit, "first"))).toBe("1");
    expect(herGit(repository.dir, "rev-list", "--count", commit)).toBe("31");
  });
});
