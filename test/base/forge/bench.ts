import { Probot, ProbotOctokit } from "probot";
import { afterEach, beforeEach } from "vitest";
import { connectForge, type ForgeOptions } from "../../../src/base/forge/connect.ts";
import type { Forge } from "../../../src/base/forge/forge.ts";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { type GitHub, type Repo, startGitHub, type User } from "../../support/github/index.ts";

export const CLIENTS = ["the Actions token", "Probot"] as const;
export const SECRET = "correct-horse-battery";

export interface Bench {
  github: GitHub;
  repo: Repo;
  ada: User;
  bob: User;
  bot: User;
  forge: Forge;
  /** What the adapter asked to wait, in milliseconds. Each wait moves the fake's clock. */
  waits: number[];
  /** Another connection with the same client. */
  connect(options: Partial<ForgeOptions>): Forge;
}

async function probotOctokit(github: GitHub, repo: Repo): Promise<ForgeOptions["octokit"]> {
  const app = github.app("carrel");
  // Both plugins stay on, as in production; only the pauses between writes go.
  const unpaced = { key: () => ({ schedule: async () => {} }) };
  const pacing = { enabled: true, write: unpaced, notifications: unpaced };
  const probot = new Probot({
    appId: app.id,
    privateKey: app.privateKey,
    baseUrl: github.api,
    logLevel: "fatal",
    Octokit: ProbotOctokit.defaults((options: { throttle?: object }) => ({
      ...options,
      throttle: { ...options.throttle, ...pacing },
    })),
    request: {
      fetch: (url: string, init: RequestInit) =>
        url.startsWith(`${github.url}/api/`)
          ? fetch(url, init)
          : Promise.reject(new Error(`Not the fake: ${url}`)),
    },
  });
  return probot.auth(github.install(app, repo).id);
}

/** A fresh fake for each test: ada owns a private repository, and bob may write to it. The clock is stopped. */
export function useBench(client: (typeof CLIENTS)[number]): Bench {
  const bench = {} as Bench;
  beforeEach(async () => {
    const github = await startGitHub();
    github.clock.stop();
    const [ada, bob] = [github.account("ada"), github.account("bob")];
    const repo = await github.createRepo(ada, "library", { files: { "README.md": "A library.\n" } });
    repo.grant(bob, "write");
    const asApp = client === "Probot";
    const octokit = asApp
      ? await probotOctokit(github, repo)
      : tokenOctokit(repo.address, repo.actionsToken());
    const bot = github.account(asApp ? "carrel[bot]" : "github-actions[bot]");
    const waits: number[] = [];
    async function wait(ms: number): Promise<void> {
      waits.push(ms);
      github.clock.advance(ms / 1000);
    }
    const usual = { address: repo.address, octokit, self: bot.login, secrets: [SECRET], wait };
    const connect: Bench["connect"] = (options) =>
      connectForge({ ...usual, checks: asApp ? "runs" : "statuses", ...options });
    Object.assign(bench, { github, repo, ada, bob, bot, waits, connect, forge: connect({}) });
  });
  afterEach(() => bench.github.stop());
  return bench;
}

/** Requests about repositories, as "METHOD /tail", leaving out an App's signing in. */
export function calls({ github, repo }: Bench): string[] {
  return github.requests
    .filter(({ path }) => path.startsWith("/repos/"))
    .map(({ method, path }) => `${method} ${path.replace(`/repos/${repo.fullName}`, "")}`);
}
