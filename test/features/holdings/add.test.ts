import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { Cli, folderOf } from "../../support/cli.ts";

type Hits = { hits: { pointer: string; name: string; text: string }[] };

let empty: Cli;
beforeAll(async () => {
  empty = await Cli.holding();
});

describe("carrel add", () => {
  test("shelves what it can read, quarantines the rest, and knows duplicates", async () => {
    const cli = empty.fork();
    const note = "# Loam\n\nLoam drains well.\n";
    const added = await cli.add({
      "a.md": note,
      "deep/b.md": note,
      "broken.pdf": "%PDF-1.7 and no more",
      "empty.txt": "",
      ".DS_Store": "clutter",
    });
    expect(added.files.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
      "a.md shelved",
      "broken.pdf quarantined",
      "b.md duplicate",
      "empty.txt quarantined",
    ]);
    const unknown = { doi: null, arxiv: null, isbn: null, ssrn: null };
    expect(added.files[0]).toMatchObject({ sha256: sha256(note), title: "Loam", flags: [], ...unknown });
    expect(added.files[1]).toMatchObject({
      title: null,
      flags: [expect.any(String)],
      reason: expect.any(String),
    });
    expect(await cli.json("search", "loam")).toEqual({ hits: [] });

    expect(await cli.add({ "again.md": note })).toMatchObject({
      proposal: null,
      files: [{ outcome: "duplicate" }],
    });
    await cli.json("merge", "1");
    expect((await cli.json<Hits>("search", "loam")).hits.map(({ name }) => name)).toEqual(["a.md"]);
    expect(await cli.add({ "again.md": note })).toMatchObject({
      proposal: null,
      files: [{ outcome: "duplicate" }],
    });
    expect(await cli.add({ "third.md": note }, "--merge")).toMatchObject({
      merged: true,
      files: [{ outcome: "duplicate" }],
    });
    const aliases = cli.git("grep", "-h", '"name"', "--", "manifest/aliases");
    expect(aliases.match(/\w+\.md/g)?.sort()).toEqual(["again.md", "b.md", "third.md"]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("reads every common encoding under any name, and leaves the masters untouched", async () => {
    const cli = empty.fork();
    const text = (word: string): string => `# Café ${word}\r\n\r\nThe naïve ${word} survey.\r\n`;
    const files = {
      "-rf $(x) 'q' [1].md": Buffer.from(`\uFEFF${text("alder")}`),
      "土壤 笔记.TXT": Buffer.from(`\uFEFF${text("birch")}`, "utf16le"),
      "CON.md": Buffer.from(`\uFEFF${text("cedar")}`, "utf16le").swap16(),
      [`${"long".repeat(55)}.txt`]: Buffer.from(text("hazel"), "latin1"),
      "no extension": Buffer.from(text("rowan")),
    };
    await cli.add(files, "--merge");

    const { hits } = await cli.json<Hits>("search", "naïve survey");
    expect(hits.map(({ name }) => name).sort()).toEqual(Object.keys(files).sort());
    for (const hit of hits) expect(hit.text).toMatch(/The naïve \w+ survey\./);
    const masters = cli.git("ls-files", "store/masters").split("\n");
    expect(masters.map((path) => sha256(readFileSync(join(cli.dir, path))))).toEqual(
      expect.arrayContaining(Object.values(files).map((bytes) => sha256(bytes))),
    );
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("takes a rejected file again, and merges a waiting one that is added with --merge", async () => {
    const cli = empty.fork();
    await cli.add({ "a.md": "Loam drains well." });
    await cli.json("reject", "1", "--reason", "Not yet");
    expect(await cli.add({ "a.md": "Loam drains well." })).toMatchObject({ proposal: 2 });
    expect(await cli.add({ "a.md": "Loam drains well." }, "--merge")).toMatchObject({
      proposal: 2,
      merged: true,
    });
  });

  test("adds nothing when a path is missing or holds no files", async () => {
    const cli = empty.fork();
    const good = folderOf({ "a.md": "Loam." });
    expect(await cli.failure("add", good, "missing.pdf")).toMatchObject({ exit: 2, code: "bad-input" });
    expect(await cli.failure("add", folderOf({}))).toMatchObject({ exit: 2, code: "bad-input" });
    expect(await cli.json("proposals")).toEqual({ proposals: [] });
  });
});
