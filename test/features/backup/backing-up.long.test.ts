import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { BACKUP_CHORES, missingBackup } from "../../../src/features/backup/chores.ts";
import { runtimeOn } from "../../../src/features.ts";
import type { Library } from "../../../src/kernel/library/library.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { localWorker, sessionIn } from "../../../src/kernel/operations/session.ts";
import { folder, herGit } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { startGitHub } from "../../support/github/index.ts";
import { NOTES, QUESTION } from "../../support/stage.ts";

let original: Cli;

beforeAll(async () => {
  original = await Cli.holding(NOTES);
  await original.add({ "worms.md": "# Worms\n\nWorms open the soil to air.\n" });
});

async function backedUp(): Promise<{ cli: Cli; backup: string }> {
  const [cli, backup] = [original.copy(), folder()];
  await cli.json("mirror", "--backup", backup);
  return { cli, backup };
}

async function problemsOf(cli: Cli, ...args: string[]): Promise<string[]> {
  const { code, stdout } = await cli.run("--json", ...args);
  const result = JSON.parse(stdout);
  expect(code).toBe(1);
  return (result.backup ?? result).problems.map((problem: { code: string }) => problem.code);
}

async function opened<Result>(
  cli: Cli,
  work: (library: Library) => Result | Promise<Result>,
): Promise<Result> {
  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(cli.time) }));
  try {
    return await work(library);
  } finally {
    await library.close();
  }
}

const branches = (dir: string): string =>
  herGit(dir, "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads");

test("a partial clone makes a full backup, waiting proposals included", async () => {
  const [home, backup, clone] = [folder(), folder(), new Cli()];
  herGit(home, "clone", "--bare", "--quiet", original.dir, ".");
  herGit(home, "config", "uploadpack.allowFilter", "true");
  clone.git("clone", "--quiet", "--bare", "--filter=blob:none", pathToFileURL(home).href, ".");
  const before = branches(home);
  await clone.json("mirror", "--backup", backup);
  expect(branches(backup)).toBe(before);
  expect(herGit(backup, "grep", "-l", "Worms open", "proposal/2")).toContain("store/masters");
  expect(await clone.json("drill")).toMatchObject({ ok: true });
  expect(await clone.failure("mirror", "--backup", home)).toMatchObject({ exit: 2 });
});

test("a proposal's branch leaves the backup once it is decided", async () => {
  const { cli, backup } = await backedUp();
  await cli.json("merge", "2");
  await cli.json("mirror");
  expect(branches(backup)).not.toContain("proposal/");
  expect(herGit(backup, "rev-parse", "main")).toBe(cli.git("rev-parse", "main"));
});

test("a rewound main, an older record and another library all leave the backup as it was", async () => {
  const { cli, backup } = await backedUp();
  await cli.say(QUESTION);
  await cli.json("mirror");
  const before = branches(backup);
  cli.git("reset", "--hard", "HEAD~1");
  await cli.say(`/ratify ${cli.git("rev-parse", "main")} On purpose`);
  expect(await problemsOf(cli, "mirror")).toEqual(["conflict"]);
  expect(cli.events("finding.raised").at(-1)).toMatchObject({ kind: "backup-failed" });
  expect(await problemsOf(original.copy(), "mirror", "--backup", backup)).toEqual(["conflict"]);
  const stranger = await Cli.holding({ "tides.md": "# Tides\n\nThe moon pulls the sea.\n" });
  stranger.env.CARREL_BACKUP = backup;
  expect(await problemsOf(stranger, "mirror")).toEqual(["conflict"]);
  expect(await problemsOf(stranger, "drill")).toEqual(["other-library"]);
  expect(branches(backup)).toBe(before);
});

test("the drill fails a backup that is stale or rewound, and passes one of a library that lay idle", async () => {
  const { cli, backup } = await backedUp();
  cli.time = "2026-03-01T00:00:00Z";
  expect(await cli.json("drill")).toMatchObject({ ok: true });
  await cli.say(QUESTION);
  cli.time = "2026-03-09T00:00:00Z";
  expect(await problemsOf(cli, "drill")).toEqual(["stale"]);
  await cli.json("mirror");
  herGit(backup, "update-ref", "refs/heads/record", "record~1");
  expect(await problemsOf(cli, "drill")).toEqual(["rewound"]);
});

test("a backup that has vanished is reported, and not quietly made again", async () => {
  const { cli, backup } = await backedUp();
  rmSync(backup, { recursive: true });
  expect(await problemsOf(cli, "mirror")).toEqual(["not-found"]);
  expect(await problemsOf(cli, "drill")).toEqual(["not-found"]);
  expect(existsSync(backup)).toBe(false);
  await cli.json("mirror", "--forget", "backup");
  expect(await cli.failure("mirror")).toMatchObject({ exit: 2, code: "usage" });
});

test("a private server takes the backup by a password that is never shown, and a public one gets nothing", async () => {
  const github = await startGitHub();
  try {
    const [cli, ada] = [original.copy(), github.account("ada")];
    const open = await github.createRepo(ada, "open", { private: false });
    expect(await problemsOf(cli, "mirror", "--backup", open.remote(ada.token))).toEqual(["not-allowed"]);
    const closed = await github.createRepo(ada, "closed");
    const runs = [
      await cli.run("mirror", "--backup", closed.remote(ada.token)),
      await cli.run("--json", "drill"),
    ];
    expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(
      runs.map(({ stdout, stderr }) => stdout + stderr).join() + cli.git("log", "--patch", "--all"),
    ).not.toContain(ada.token);
  } finally {
    await github.stop();
  }
});

test("the backup falls due daily and the drill yearly, in a folder for each library", async () => {
  const [cli, root] = [original.copy(), folder()];
  const schedules = (): Promise<unknown[]> =>
    opened(cli, (library) => BACKUP_CHORES.map((chore) => chore.schedule(library)));
  expect(await schedules()).toEqual([null, null, null]);
  expect(await opened(cli, missingBackup)).toMatchObject({ problem: "The library has no backup." });
  cli.env.CARREL_BACKUP = join(root, "{owner}", "{repo}.git");
  await opened(cli, async (library) => {
    const worker = localWorker(await sessionIn(library));
    for (const chore of BACKUP_CHORES.filter((one) => one.schedule(library)))
      expect(await chore.run(worker)).toMatchObject({ ok: true });
  });
  expect(readdirSync(root)).toEqual(["local"]);
  expect(await schedules()).toEqual([
    { last: cli.time, due: "2026-01-03T00:00:00Z" },
    null,
    { last: cli.time, due: "2027-01-02T00:00:00Z" },
  ]);
  delete cli.env.CARREL_BACKUP;
  expect(await opened(cli, missingBackup)).toBeNull();
  cli.time = "2026-02-01T00:00:00Z";
  expect(await opened(cli, missingBackup)).toMatchObject({
    problem: expect.stringContaining("overdue: it was last done on 2026-01-02."),
  });
});
