import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import type { Upgrade } from "../../../src/features/hosting/setup/upgrade.ts";
import { folder } from "../../base/git/scratch.ts";
import { runJob } from "../../kernel/reconciler/job.ts";
import { Cli } from "../../support/cli.ts";
import type { Repo } from "../../support/github/index.ts";
import { botComments, eventsOn } from "../../support/hosted-library.ts";
import { runVendoredAction, useScene } from "./scene.ts";

const scene = useScene();
const WORKFLOW = ".github/workflows/carrel.yml";
let cli: Cli;
let home: Repo;

beforeAll(async () => {
  cli = scene.terminal();
  await cli.json("github", "setup", "ada/library");
  home = scene.repo("library");
  home.settings.rulesets.length = 0;
});

const git = (cwd: string, ...args: string[]): Promise<unknown> => promisify(execFile)("git", args, { cwd });
const guardOf = async (repo: Repo): Promise<number> =>
  Number(/if: github\.repository_id == '(\d+)' &&/.exec((await repo.read("main", WORKFLOW)) ?? "")?.[1]);

async function backUp(from: Cli, name: string): Promise<Repo> {
  const repo = await scene.github.createRepo(scene.ada, name);
  await from.json("mirror", "--backup", repo.remote(scene.ada.token));
  return repo;
}

/** Whether a bot that is installed on the repository answers a new issue there. */
async function answers(repo: Repo): Promise<boolean> {
  scene.github.clock.advance(300);
  const { number } = repo.openIssue(scene.ada, "Hello", "Good morning.");
  const job = {
    address: repo.address,
    token: repo.actionsToken(),
    env: { CARREL_HOME: folder() },
    sweep: true,
  };
  await runJob(job, scene.github.clock);
  return botComments(repo, number).length > 0;
}

const GIVEN = ".github/carrel/given/carrel.yml";

test("in a backup the workflow names another repository, the Action does nothing, and the next backup goes through", async () => {
  const backup = await backUp(cli, "backup");
  expect([await guardOf(backup), await guardOf(home)]).toEqual([home.id, home.id]);
  const record = backup.tip("record");
  expect(await runVendoredAction(backup)).toEqual({
    code: 0,
    log: expect.stringMatching(/^::warning.*not the library's own/m),
  });
  expect(backup.tip("record")).toBe(record);
  expect(await cli.json("mirror")).toMatchObject({ ok: true });
});

test("a copy that was pushed by hand is not attended, and a renamed library is", async () => {
  const [copy, clone] = [await scene.github.createRepo(scene.ada, "copy"), folder()];
  await git(clone, "clone", "--bare", home.remote(scene.ada.token), ".");
  await git(clone, "push", copy.remote(scene.ada.token), "main", "record");
  home.name = "renamed";
  expect([await answers(copy), await answers(home)]).toEqual([false, true]);
  home.name = "library";
  expect(await answers(home)).toBe(true);
  expect((await eventsOn(home)).filter(({ afresh }) => afresh)).toEqual([]);
});

test("the backup of a library that lives in a folder is not attended", async () => {
  expect(await answers(await backUp(await Cli.holding(), "of-a-folder"))).toBe(false);
});

test("set-up makes a backup the library's home, when she asks for that", async () => {
  const [backup, clone] = [await backUp(cli, "heir"), scene.terminal()];
  await git(clone.dir, "clone", backup.remote(scene.ada.token), ".");
  await clone.json("github", "setup", "ada/heir");
  expect(await answers(backup)).toBe(true);
  await backup.merge(scene.ada, 1);
  expect(await guardOf(backup)).toBe(backup.id);
});

test("an older Action, which would run anywhere, is not sent to GitHub until it is upgraded", async () => {
  const workflow =
    (await home.read("main", WORKFLOW))?.replace(/github\.repository_id == '\d+' && /, "") ?? "";
  await home.push(scene.ada, "main", {
    [WORKFLOW]: workflow,
    [GIVEN]: workflow,
    ".github/carrel/action.yml": "name: Carrel\n",
  });
  const backup = await scene.github.createRepo(scene.ada, "too-soon");
  const mirror = () => cli.run("mirror", "--backup", backup.remote(scene.ada.token));
  expect(await mirror()).toMatchObject({ code: 1, stdout: expect.stringContaining("carrel github upgrade") });
  expect(await cli.json("mirror", "--backup", folder())).toMatchObject({ ok: true });

  const { url } = await cli.json<Upgrade>("github", "upgrade");
  await home.merge(scene.ada, Number(url?.split("/").at(-1)));
  expect(await mirror()).toMatchObject({ code: 0 });
  expect(await guardOf(backup)).toBe(home.id);
});

test("an upgrade keeps her edits to the workflow, and shows a place that both changed", async () => {
  const ours = (await home.read("main", WORKFLOW)) ?? "";
  const older = ours.replace("37 4 * * *", "0 0 * * *").replace("minutes: 30", "minutes: 20");
  const hers = older.replace("Fetch Carrel", "Fetch my copy").replace("minutes: 20", "minutes: 90");
  await home.push(scene.ada, "main", { [WORKFLOW]: hers, [GIVEN]: older });
  const upgraded = async (...options: string[]) => {
    const { url, conflicts } = await cli.json<Upgrade>("github", "upgrade", ...options);
    const number = Number(url?.split("/").at(-1));
    await home.merge(scene.ada, number);
    return { conflicts, body: home.pull(number).body, workflow: await home.read("main", WORKFLOW) };
  };
  const kept = ours.replace("Fetch Carrel", "Fetch my copy").replace("minutes: 30", "minutes: 90");
  expect(await upgraded()).toMatchObject({
    workflow: kept,
    conflicts: [{ path: WORKFLOW, yours: "    timeout-minutes: 90\n", ours: "    timeout-minutes: 30\n" }],
    body: expect.stringMatching(/timeout-minutes: 90.*timeout-minutes: 30/s),
  });
  expect(await cli.json("github", "upgrade")).toMatchObject({ files: [], url: null });

  // As in a library from before Carrel kept what it gave.
  await home.push(scene.ada, "main", { [GIVEN]: null });
  expect(await upgraded()).toMatchObject({ workflow: kept, conflicts: [] });
  expect(await upgraded("--replace-workflow")).toMatchObject({ workflow: ours });
});

test("a workflow that she has edited moves with the library, and names its new home", async () => {
  await home.push(scene.ada, "main", { [WORKFLOW]: `${await home.read("main", WORKFLOW)}# Hers.\n` });
  await cli.json("proposals");
  cli.git("remote", "remove", "origin");
  await cli.json("github", "setup", "ada/second");
  const second = scene.repo("second");
  expect(await guardOf(second)).toBe(second.id);
  expect(await second.read("main", WORKFLOW)).toContain("# Hers.");
});
