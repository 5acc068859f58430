import { expect } from "vitest";
import type { Examination } from "../../../src/features/hosting/doctor/doctor.ts";
import type { Upgrade } from "../../../src/features/hosting/setup/upgrade.ts";
import type { Bench } from "../../base/forge/bench.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import type { Repo } from "../../support/github/index.ts";

const KEY = "sk-ant-api03-not-a-real-key";

/** Ada's command line, in an empty folder. */
function terminal({ github, ada }: Bench): Cli {
  const cli = new Cli(folder(), {
    GITHUB_SERVER_URL: github.url,
    GH_TOKEN: ada.token,
    ANTHROPIC_API_KEY: KEY,
  });
  cli.time = github.clock.now();
  return cli;
}

async function inNewLibrary(bench: Bench): Promise<Cli> {
  const cli = terminal(bench);
  await cli.json("init", ".");
  return cli;
}

export async function setUpAndUpgrade(bench: Bench): Promise<void> {
  const { github, ada } = bench;
  const cli = await inNewLibrary(bench);
  await cli.json("github", "setup", "ada/new");
  const repo = github.repoNamed("ada", "new") as Repo;
  repo.settings.hasIssues = false;
  Object.assign(repo.settings.rulesets[0] ?? {}, { enforcement: "disabled" });
  await cli.json("github", "setup", "ada/new", "--replace-key");
  expect(await cli.json<Examination>("doctor")).toMatchObject({ ok: true });

  await repo.push(ada, "main", { ".github/carrel/stale.js": "old" });
  expect((await cli.json<Upgrade>("github", "upgrade")).url).toContain("/pull/");
}

export async function changeToAppAndBack(bench: Bench): Promise<void> {
  const { github, ada } = bench;
  const [cli, app] = [await inNewLibrary(bench), github.app("carrel")];
  const setUp = (...flags: string[]): Promise<unknown> => cli.json("github", "setup", "ada/new", ...flags);
  const repo = await github.createRepo(ada, "new");
  // GitHub refuses a ruleset that names an App until the App is installed.
  await setUp("--app", String(app.id));
  github.install(app, repo);
  await setUp("--app", String(app.id));
  expect(repo.settings.rulesets).toHaveLength(4);

  await setUp("--action");
  await repo.merge(ada, repo.issues.length);
  await setUp("--action");
  expect(repo.settings.rulesets).toHaveLength(3);
}

export async function setUpOnFreePlan(bench: Bench): Promise<void> {
  const { github, ada } = bench;
  const lab = github.account("lab");
  github.organisations.set(lab, [ada]);
  github.freePlan.add(lab);
  const cli = terminal(bench);
  expect(await cli.text("github", "setup", "lab/notes")).toMatch(/has no rulesets/);
}

export async function setUpInVain(bench: Bench): Promise<void> {
  const refusal = async (name: string): Promise<string> =>
    (await terminal(bench).failure("github", "setup", name)).message;
  expect(await refusal("bob/notes")).toMatch(/not an organisation/);
  expect(await refusal("ada/library")).toMatch(/holds commits that are not from a library/);
}
