import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import type { Setup } from "../../../src/features/hosting/setup/github.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { type GitHub, type Repo, startGitHub, type User } from "../../support/github/index.ts";
import { launch } from "../../surfaces/programs.ts";

export const KEY = "sk-ant-api03-not-a-real-key";

export interface Scene {
  github: GitHub;
  ada: User;
  /** Ada's command line, with her token, in a new folder or in the one given. */
  terminal(env?: Record<string, string>, dir?: string): Cli;
  repo(name: string): Repo;
  /** How many writes have reached GitHub so far. */
  writes(): number;
}

/** One GitHub for a file's tests. */
export function useScene(): Scene {
  const scene = {
    terminal(env = {}, dir = folder()) {
      const cli = new Cli(dir, { GITHUB_SERVER_URL: scene.github.url, GH_TOKEN: scene.ada.token, ...env });
      cli.time = scene.github.clock.now();
      return cli;
    },
    repo(name) {
      const repo = scene.github.repos.find((one) => one.name === name);
      if (!repo) throw new Error(`There is no repository ${name}.`);
      return repo;
    },
    writes: () =>
      scene.github.requests.filter(({ method }) => method !== "GET").length + scene.github.pushes.length,
  } as Scene;
  beforeAll(async () => {
    scene.github = await startGitHub();
    scene.ada = scene.github.account("ada");
  });
  afterAll(() => scene.github.stop());
  return scene;
}

export function statuses({ steps }: Setup): Record<string, string> {
  return Object.fromEntries(steps.map(({ step, status }) => [step, status]));
}

/** Runs the Action as a runner would: from the files on the repository's own `main`. */
export async function runVendoredAction(repo: Repo): Promise<{ code: number | null; log: string }> {
  const workspace = folder();
  for (const path of await repo.git.lines(["ls-tree", "-r", "--name-only", "main", ".github/carrel"])) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), (await repo.git.attempt(["cat-file", "blob", `main:${path}`])).out);
  }
  writeFileSync(join(workspace, "event.json"), "{}");
  const runner = {
    GITHUB_EVENT_NAME: "workflow_dispatch",
    GITHUB_EVENT_PATH: join(workspace, "event.json"),
    GITHUB_REPOSITORY: repo.fullName,
    GITHUB_SERVER_URL: repo.world.url,
    CARREL_HOME: folder(),
    "INPUT_GITHUB-TOKEN": repo.actionsToken(),
  };
  const running = launch([join(workspace, ".github/carrel/dist/index.mjs")], runner, workspace);
  return { code: await running.exit, log: running.output() };
}
