import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { BackupRemote } from "../../../src/base/git/backup-remote.ts";
import { homeOf } from "../../../src/base/git/home-of.ts";
import type { Repository } from "../../../src/base/git/repository.ts";
import { transfer } from "../../../src/features/hosting/setup/destination.ts";
import { cloned, created, folder, herGit, land, refreshed, write } from "./scratch.ts";

function leaveLock(repository: Repository, name: string): void {
  const file = join(repository.gitDir, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");
  utimesSync(file, new Date("2020-01-01"), new Date("2020-01-01"));
}

function hook(repository: Repository, name: string, script: string): void {
  mkdirSync(join(repository.gitDir, "hooks"), { recursive: true });
  writeFileSync(join(repository.gitDir, "hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

describe.each(["folder", "remote"])("a %s home", (kind) => {
  async function library(): Promise<{ ours: Repository; place: Repository }> {
    const place = await created(kind === "remote");
    return { place, ours: kind === "remote" ? await cloned(place) : place };
  }

  test("takes a write only from its present tip", async () => {
    const { ours, place } = await library();
    const [home, rival] = [await refreshed(ours), await refreshed(ours)];
    expect([home.kind, home.tip("record")]).toEqual([kind, null]);
    for (const branch of ["record", "main", "proposal/1"]) {
      const [won, lost] = [await write(ours, null, { a: "1" }), await write(ours, null, { a: "2" })];
      expect(await home.advance(branch, null, won)).toBe(true);
      expect(await rival.advance(branch, null, lost)).toBe(false);
      expect(await rival.advance(branch, null, won)).toBe(false);
      expect([home.tip(branch), await place.resolve(branch)]).toEqual([won, won]);
    }
  });

  test("replaces and removes proposals, but never rewrites main or record", async () => {
    const { ours } = await library();
    const other = await write(ours, null, { b: "2" });
    const first = await land(ours, "proposal/1", { a: "1" });
    for (const branch of ["main", "record"]) await land(ours, branch, { a: "1" });
    const [home, onlooker] = [await refreshed(ours), await refreshed(ours)];
    for (const branch of ["main", "record"]) {
      await expect(home.advance(branch, first, other)).rejects.toThrow("drop commits");
      await expect(home.remove(branch, first)).rejects.toThrow("drop commits");
    }
    expect(await home.advance("proposal/1", first, other)).toBe(true);
    expect(await home.remove("proposal/1", first)).toBe(false);
    expect(await home.remove("proposal/1", other)).toBe(true);
    expect(await home.remove("proposal/1", other)).toBe(false);
    expect(onlooker.branches("proposal/")).toEqual(["proposal/1"]);
    await onlooker.refresh();
    expect(onlooker.branches("proposal/")).toEqual([]);
  });

  test.each([
    ["deleted", ["update-ref", "-d", "refs/heads/record"]],
    ["rewound", ["update-ref", "refs/heads/record", "record^"]],
  ])("gives the command that restores a %s record", async (_, damage) => {
    const { ours, place } = await library();
    await land(ours, "record", { a: "1" });
    const tip = await land(ours, "record", { b: "2" });
    const home = await refreshed(ours);
    herGit(place.dir, ...damage);
    expect(await home.advance("record", tip, await write(ours, tip, { c: "3" }))).toBe(false);
    const found = await place.resolve("refs/heads/record");
    expect(await home.advance("record", found, await write(ours, found, { c: "3" }))).toBe(false);
    const error = await home.refresh().catch((thrown) => thrown);
    expect(error.code).toBe("record-rewritten");
    expect(home.tip("record")).toBe(tip);
    await expect(refreshed(ours)).rejects.toThrow(error.message);
    execSync(error.message.split("run: ")[1], { stdio: "pipe" });
    expect((await refreshed(ours)).tip("record")).toBe(tip);
  });

  test("clears the locks that a dead git left", async () => {
    const { ours, place } = await library();
    const proposal = await land(ours, "proposal/1", { a: "1" });
    await land(ours, "main", { a: "1" });
    for (const name of ["index", "HEAD", "packed-refs", "refs/heads/record", "refs/heads/main"])
      leaveLock(place, `${name}.lock`);
    for (const name of ["known-record", "origin/record"]) leaveLock(ours, `refs/carrel/${name}.lock`);
    const tips = [await land(ours, "record", { a: "1" }), await land(ours, "main", { b: "2" })];
    const home = await refreshed(ours);
    expect([home.tip("record"), home.tip("main")]).toEqual(tips);
    expect(await home.remove("proposal/1", proposal)).toBe(true);
  });
});

describe("a checked-out main", () => {
  test("moves with its files, but never over her uncommitted work", async () => {
    const repository = await created(false);
    const first = await land(repository, "main", { a: "1", b: "1" });
    writeFileSync(join(repository.dir, "a"), "hers");
    await expect(land(repository, "main", { a: "2" })).rejects.toMatchObject({ code: "conflict" });
    expect(await repository.resolve("main")).toBe(first);
    writeFileSync(join(repository.dir, "c"), "the same");
    await land(repository, "main", { b: "2", c: "the same" });
    expect(["a", "b"].map((name) => readFileSync(join(repository.dir, name), "utf8"))).toEqual(["hers", "2"]);
    expect(herGit(repository.dir, "status", "--porcelain")).toBe("M a");
  });

  test("is found in a linked work tree", async () => {
    const repository = await created();
    await land(repository, "main", { a: "1" });
    const linked = folder();
    herGit(repository.dir, "worktree", "add", linked, "main");
    await land(repository, "main", { a: "2" });
    expect(readFileSync(join(linked, "a"), "utf8")).toBe("2");
  });

  test("a live git keeps its lock, even past the time allowed to a dead one", async () => {
    const repository = await created();
    const home = await refreshed(repository);
    const [hers, ours] = [
      await write(repository, null, { a: "1" }),
      await write(repository, null, { a: "2" }),
    ];
    const holder = spawn("git", ["update-ref", "--stdin"], { cwd: repository.dir });
    holder.stdin.write(`create refs/heads/main ${hers}\nprepare\n`);
    await once(holder.stdout, "data");
    const advanced = home.advance("main", null, ours);
    await sleep(5_500);
    holder.stdin.end("commit\n");
    expect(await advanced).toBe(false);
    expect(await repository.resolve("main")).toBe(hers);
  });
});

describe("a clone", () => {
  async function founded(): Promise<{ server: Repository; record: string }> {
    const server = await created();
    await land(server, "main", { a: "1" });
    await land(server, "record", { one: "1" });
    return { server, record: await land(server, "record", { two: "2" }) };
  }

  test("notices a record that was deleted before its first refresh", async () => {
    const { server } = await founded();
    const clone = await cloned(server);
    herGit(server.dir, "branch", "-D", "record");
    await expect(refreshed(clone)).rejects.toMatchObject({ code: "record-rewritten" });
  });

  test("that is shallow gets its whole history", async () => {
    const { server, record } = await founded();
    const clone = await cloned(server, "--depth=1", "--no-single-branch");
    await refreshed(clone);
    expect(herGit(clone.dir, "rev-list", "--count", record)).toBe("2");
  });

  test("that lost its origin becomes the home", async () => {
    const { server, record } = await founded();
    const [fresh, used] = [await cloned(server), await cloned(server)];
    const later = await land(used, "record", { three: "3" });
    herGit(fresh.dir, "config", "--remove-section", "remote.origin");
    herGit(used.dir, "remote", "remove", "origin");
    expect([(await refreshed(fresh)).tip("record"), (await refreshed(used)).tip("record")]).toEqual([
      record,
      later,
    ]);
    expect(await land(fresh, "record", { four: "4" })).toBe(await fresh.resolve("refs/heads/record"));
    herGit(used.dir, "branch", "-D", "record");
    await expect(refreshed(used)).rejects.toMatchObject({ code: "record-rewritten" });
  });

  test("has its files brought up to date when that is safe, and advice when not", async () => {
    const { server } = await founded();
    const clone = await cloned(server);
    await land(server, "main", { b: "2" });
    expect(await (await refreshed(clone)).syncWorkTree()).toBeNull();
    expect(existsSync(join(clone.dir, "b"))).toBe(true);
    expect(herGit(clone.dir, "status", "-sb")).toBe("## main...origin/main");
    await land(server, "main", { b: "3" });
    writeFileSync(join(clone.dir, "b"), "hers");
    const home = await refreshed(clone);
    expect(await home.syncWorkTree()).toContain("Uncommitted work");
    herGit(clone.dir, "commit", "-am", "Hers");
    expect(await home.syncWorkTree()).toContain("pull --no-rebase");
  });

  test("fetches a pull request's head", async () => {
    const { server } = await founded();
    const clone = await cloned(server);
    const head = await write(server, null, { offered: "1" });
    herGit(server.dir, "update-ref", "refs/pull/7/head", head);
    const home = await homeOf(clone);
    expect(await home.fetchCommit(head, "refs/pull/7/head")).toBe(true);
    expect(String(await clone.read(head, "offered"))).toBe("1");
    expect(await home.fetchCommit("1".repeat(40), "refs/pull/8/head")).toBe(false);
  });

  test.each([
    "Unable to determine if workflow can be created or updated due to timeout; workflows scope may be required.",
    "fatal error in commit_refs",
  ])("pushes again, to a home, a new home and a backup, after: %s", async (words) => {
    const { server } = await founded();
    const clone = await cloned(server);
    hook(server, "pre-receive", `rm refused && exit 0; touch refused; echo "${words}"; exit 1`);
    const to = await land(clone, "main", { b: "2" });
    await transfer(clone, ["push", server.dir, `${to}:refs/heads/moved`]);
    await new BackupRemote(server.dir, null).push(clone, [{ branch: "kept", from: null, to }], to);
    for (const branch of ["main", "moved", "kept"]) expect(await server.resolve(branch)).toBe(to);
  });

  test("tells a protected branch from a lost race", async () => {
    const { server } = await founded();
    hook(server, "pre-receive", "echo protected branch; exit 1");
    await expect(land(await cloned(server), "main", { b: "2" })).rejects.toMatchObject({
      code: "not-allowed",
      message: expect.stringContaining("protected branch"),
    });
  });
});
