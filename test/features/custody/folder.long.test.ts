import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { BackgroundUpkeep } from "../../../src/features/upkeep/background.ts";
import { runtimeOn } from "../../../src/features.ts";
import { Cli, folderOf } from "../../support/cli.ts";
import { NOTES } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { commitAll, crawled, pathOf, put } from "./damage.ts";

const BEANS = "# Beans on poles\n\nRunner beans climb anticlockwise.\n";
const DROPPED = "store/inbox/beans.md";
const LATER = "2026-01-20T00:00:00Z";
let library: Cli;

beforeAll(async () => {
  library = await Cli.holding(NOTES);
});

const has = (cli: Cli, path: string): boolean => existsSync(join(cli.dir, path));

/** Runs each line that was printed, as if she had pasted it somewhere else. */
function paste(printed: string): void {
  const lines = [...printed.matchAll(/To restore, run: `(.*)`/g)];
  expect(lines).not.toEqual([]);
  for (const [, line = ""] of lines) execFileSync("sh", ["-c", line], { cwd: folderOf({}), stdio: "pipe" });
}

function inBackground(cli: Cli): BackgroundUpkeep {
  const machine = runtimeOn({ env: cli.env, now: () => new Date(cli.time) });
  return new BackgroundUpkeep({ folder: cli.dir, machine, model: undefined });
}

test("a dropped file is proposed once, and leaves the inbox only when it is held", async () => {
  const cli = library.fork();
  put(cli, DROPPED, BEANS);
  put(cli, "store/inbox/more/same beans.md", BEANS);
  expect((await cli.run("doctor")).stdout).toContain("not yet taken in: beans.md");
  expect(await cli.text("maintain", "--dry-run")).toContain("beans.md");
  expect(cli.events("proposal.opened")).toHaveLength(1);
  await Promise.all([cli.text("maintain"), cli.text("crawl")]);
  expect(await cli.text("maintain")).toContain("proposal 2 has beans.md and more/same beans.md");
  expect([has(cli, DROPPED), cli.events("proposal.opened").length]).toEqual([true, 2]);
  cli.git("add", DROPPED);
  await cli.text("merge", "2");
  expect(cli.git("status", "--porcelain")).toBe("");
  expect(readFileSync(join(cli.dir, pathOf(cli, "masters", "beans")), "utf8")).toBe(BEANS);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("a rejected file stays, and is not proposed again even without the index", async () => {
  const cli = library.fork();
  put(cli, DROPPED, BEANS);
  await cli.text("crawl");
  await cli.text("reject", "2", "--reason", "No");
  const again = cli.copy();
  expect(await again.text("maintain")).toContain("was rejected");
  expect([has(again, DROPPED), again.events("proposal.opened").length]).toEqual([true, 2]);
});

test("what is unfinished or linked is left, and what she changed after it was proposed is kept", async () => {
  const cli = library.fork();
  put(cli, DROPPED, BEANS);
  put(cli, "store/inbox/paper.pdf.part", "%PDF");
  put(cli, "store/inbox/growing.md", "# Growing\n");
  const outside = folderOf(NOTES);
  symlinkSync(outside, join(cli.dir, "store/inbox/link"));
  const writing = setInterval(() => appendFileSync(join(cli.dir, "store/inbox/growing.md"), "more\n"), 200);
  const text = await cli.text("crawl").finally(() => clearInterval(writing));
  for (const words of ["proposal 2 has beans.md,", "still being written", "still being downloaded", "a link"])
    expect(text).toContain(words);
  appendFileSync(join(cli.dir, DROPPED), "A second thought.\n");
  await cli.text("merge", "2");
  expect(has(cli, DROPPED)).toBe(true);
  expect(Object.keys(NOTES).every((name) => existsSync(join(outside, name)))).toBe(true);
});

test("a deleted master is reported by each command, with a line that restores it", async () => {
  const cli = library.fork();
  const odd = ["it's (1) é.md", "two  spaces $HOME `id` *[a]\\!.md", "line\nbreak.md", "__a__ www.b.org.md"];
  const paths = [pathOf(cli, "masters", "mulch"), ...odd.map((name) => `store/masters/${name}`)];
  for (const path of paths.slice(1)) put(cli, path, `${BEANS}${sha256(path)}\n`);
  commitAll(cli);
  for (const command of ["crawl", "maintain", "doctor"]) {
    for (const path of paths) rmSync(join(cli.dir, path));
    const { code, stdout } = await cli.run(command);
    expect(code).toBe(1);
    paste(stdout);
    expect(cli.git("status", "--porcelain")).toBe("");
  }
  rmSync(join(cli.dir, "store/masters"), { recursive: true });
  paste((await cli.run("doctor")).stdout);
  expect(cli.git("status", "--porcelain")).toBe("");
});

test("a sparse checkout, a pointer and a bare repository are not damage", async () => {
  const cli = library.fork();
  const master = pathOf(cli, "masters", "mulch");
  const bytes = readFileSync(join(cli.dir, master));
  put(
    cli,
    master,
    `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(bytes)}\nsize ${bytes.length}\n`,
  );
  expect(await crawled(cli)).toMatchObject({ exit: 0, damage: [] });
  cli.git("checkout", "HEAD", "--", master);
  cli.git("sparse-checkout", "set", "prompts");
  expect(has(cli, master)).toBe(false);
  expect(await crawled(cli)).toMatchObject({ exit: 0, damage: [] });
  const bare = new Cli();
  bare.git("clone", "--bare", cli.dir, ".");
  bare.git("remote", "remove", "origin");
  expect(await crawled(bare)).toMatchObject({ exit: 0, damage: [] });
});

test("overdue upkeep is said elsewhere, and chat does it", async () => {
  const cli = library.fork();
  expect(await cli.text("status")).not.toContain("Upkeep");
  cli.time = LATER;
  expect(await cli.text("status")).toContain("Upkeep is overdue: the crawl.");
  expect((await cli.run("say", "Hello")).stderr).toContain("Upkeep is overdue");
  const { code, stdout, stderr } = await cli.pipe("What does mulch do?\n", "chat");
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/\nUpkeep:\n- crawl: Hashed/);
  expect(await cli.json("status")).toMatchObject({ upkeep: { overdue: [] } });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("two in the background do a chore once, and the workbench shows what they found", async () => {
  const cli = library.fork();
  cli.time = LATER;
  const master = pathOf(cli, "masters", "mulch");
  rmSync(join(cli.dir, master));
  await Promise.all([inBackground(cli).finish(), inBackground(cli).finish()]);
  expect(cli.events("crawl.finished")).toHaveLength(1);
  const bench = await benchFor(cli);
  try {
    expect(await bench.page("/")).toContain(`checkout HEAD -- ${master}`);
    cli.git("checkout", "HEAD", "--", master);
    await inBackground(cli).finish();
    expect(await bench.page("/")).not.toContain("checkout HEAD");
  } finally {
    await bench.close();
  }
});
