import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openMirror } from "../../../src/base/git/mirror.ts";
import { blobId, type FileWrite, type Repository } from "../../../src/base/git/repository.ts";
import { closedLater, created, folder, herGit, land, refreshed, STAMP, urlOf, write } from "./scratch.ts";

const PAPERS = {
  "store/inbox/a.pdf": "first ".repeat(99),
  "store/masters/b.pdf": "second ".repeat(99),
  "store/masters/c.pdf": "third",
};
const oidOf = (text: string): string => blobId(Buffer.from(text));

async function mirrored(): Promise<{ server: Repository; mirror: Repository; main: string }> {
  const server = await created();
  herGit(server.dir, "config", "uploadpack.allowFilter", "true");
  const main = await land(server, "main", PAPERS);
  return {
    server,
    main,
    mirror: closedLater(await openMirror(join(folder(), "a/mirror"), urlOf(server), null)),
  };
}

function held(mirror: Repository, ...texts: string[]): string[] {
  const objects = herGit(mirror.dir, "cat-file", "--batch-check", "--batch-all-objects");
  return texts.filter((text) => objects.includes(oidOf(text)));
}

function packs(mirror: Repository): number {
  return readdirSync(join(mirror.dir, "objects/pack")).filter((name) => name.endsWith(".pack")).length;
}

describe("a mirror", () => {
  test("lists, moves and replaces masters without downloading them", async () => {
    const { server, mirror, main } = await mirrored();
    await land(server, "proposal/1", { "elsewhere/d.pdf": "fourth" });
    const home = await refreshed(mirror);
    const files: FileWrite[] = [
      { path: "store/inbox/a.pdf", remove: true },
      { path: "shelf/ü/a.pdf", oid: oidOf(PAPERS["store/inbox/a.pdf"]) },
      { path: "shelf/d.pdf", oid: oidOf("fourth") },
      { path: "store/masters/b.pdf", content: Buffer.from("second ".repeat(100)) },
    ];
    const commit = await mirror.commit({ ...STAMP, parents: [main], files });
    expect(await home.advance("proposal/2", null, commit)).toBe(true);
    expect(herGit(server.dir, "fsck", "--no-dangling")).toBe("");
    expect(commit).toBe(await server.commit({ ...STAMP, parents: [main], files }));

    const later = await land(server, "main", { "store/inbox/e.pdf": "fifth" });
    await home.refresh();
    expect(await mirror.mergeTree(later, commit)).toEqual(await mirror.changes(main, commit));
    const changed: number[] = [];
    for await (const entry of mirror.history(null, commit)) changed.push(entry.changes.length);
    expect(changed).toEqual([3, 4]);
    expect(await home.advance("main", later, await write(mirror, later, { note: "1" }))).toBe(true);
    expect(held(mirror, ...Object.values(PAPERS), "fourth", "fifth")).toEqual([]);
  });

  test("fetches what is read together in one request, and nothing for what does not exist", async () => {
    const { mirror, main } = await mirrored();
    await refreshed(mirror);
    const before = packs(mirror);
    expect(await mirror.read(main, "store/absent")).toBeNull();
    expect(await mirror.isAncestor("1".repeat(40), main)).toBe(false);
    await mirror.prefetch([PAPERS["store/inbox/a.pdf"], PAPERS["store/masters/b.pdf"]].map(oidOf));
    expect(String(await mirror.read(main, "store/inbox/a.pdf"))).toBe(PAPERS["store/inbox/a.pdf"]);
    expect([packs(mirror), held(mirror, "third")]).toEqual([before + 1, []]);
    const read = await Promise.all([mirror.readBlob("1".repeat(40)), mirror.readBlob(oidOf("third"))]);
    expect(read).toEqual([null, Buffer.from("third")]);
  });

  test("fetches what a merge of two edits needs, and can bring back a deleted file", async () => {
    const { server, mirror } = await mirrored();
    const base = await land(server, "main", { text: "1\n2\n3\n4\n5\n", "store/masters/c.pdf": null });
    const theirs = await write(server, base, { text: "1\n2\n3\n4\nfive\n" });
    herGit(server.dir, "update-ref", "refs/pull/7/head", theirs);
    const ours = await land(server, "main", { text: "one\n2\n3\n4\n5\n" });
    const home = await refreshed(mirror);
    expect(await home.fetchCommit(theirs, "refs/pull/7/head")).toBe(true);
    expect(await mirror.mergeTree(ours, theirs)).toMatchObject([{ oid: oidOf("one\n2\n3\n4\nfive\n") }]);
    expect(held(mirror, ...Object.values(PAPERS))).toEqual([]);
    const files = [{ path: "back.pdf", oid: oidOf("third") }];
    expect(await home.advance("main", ours, await mirror.commit({ ...STAMP, parents: [ours], files }))).toBe(
      true,
    );
    expect(String(await server.read("main", "back.pdf"))).toBe("third");
  });

  test("of an empty home can found a branch there", async () => {
    const server = await created();
    const mirror = closedLater(await openMirror(folder(), urlOf(server), null));
    expect(await land(mirror, "record", { a: "1" })).toBe(await server.resolve("record"));
  });

  test("is tidied without a download or a loss", async () => {
    const { mirror, main } = await mirrored();
    await refreshed(mirror);
    herGit(mirror.dir, "config", "fastimport.unpackLimit", "0");
    let commit = await land(mirror, "main", { pushed: "1" });
    for (let index = 0; index < 30; index++) commit = await write(mirror, commit, { n: `${index}` });
    await mirror.tidy();
    expect(packs(mirror)).toBeLessThan(4);
    expect(held(mirror, "third", "29")).toEqual(["29"]);
    expect(await mirror.isAncestor(main, commit)).toBe(true);
    expect(String(await mirror.read(commit, "store/masters/c.pdf"))).toBe("third");
  });

  test("is made once when two want it, and reused", async () => {
    const { server, main } = await mirrored();
    const dir = join(folder(), "mirror");
    const open = async (): Promise<Repository> => closedLater(await openMirror(dir, urlOf(server), null));
    const homes = await Promise.all([open().then(refreshed), open().then(refreshed)]);
    expect(homes.map((home) => home.tip("main"))).toEqual([main, main]);
    expect(await (await open()).resolve(main)).toBe(main);
  });

  test("never takes over a folder that holds something else", async () => {
    const dir = folder();
    writeFileSync(join(dir, "thesis.md"), "hers");
    await expect(openMirror(dir, urlOf(await created()), null)).rejects.toMatchObject({ code: "conflict" });
    expect(readdirSync(dir)).toEqual(["thesis.md"]);
  });
});
