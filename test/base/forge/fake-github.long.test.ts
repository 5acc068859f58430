import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Probot } from "probot";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { deliver } from "../../support/github/index.ts";
import { useBench } from "./bench.ts";

const bench = useBench("the Actions token");

describe("the fake's git", () => {
  let dir = "";
  beforeEach(async () => {
    dir = await mkdtemp(join(tmpdir(), "carrel-clone-"));
  });
  afterEach(() => rm(dir, { recursive: true, force: true }));

  async function git(...args: string[]): Promise<string> {
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_TERMINAL_PROMPT: "0",
    };
    const person = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"];
    return (await promisify(execFile)("git", [...person, ...args], { cwd: dir, env })).stdout.trim();
  }

  async function cloneAndCommit(token: string): Promise<string> {
    await git("clone", bench.repo.remote(token), ".");
    await git("commit", "--allow-empty", "-m", "More");
    return git("rev-parse", "HEAD");
  }

  test("serves a partial clone, its missing blobs, and a pull request's head", async () => {
    const { repo, ada } = bench;
    const { commit } = await repo.push(ada, "idea", { "idea.md": "An idea." });
    await repo.openPull(ada, "idea", "Idea");
    await git("clone", "--bare", "--filter=blob:none", repo.remote(repo.actionsToken()), ".");
    expect(await git("rev-list", "--objects", "--missing=print", "--all")).toContain("?");
    expect(await git("show", "idea:idea.md")).toBe("An idea.");
    expect(await git("ls-remote", "origin", "refs/pull/1/head")).toContain(commit);
  });

  test("puts a push down to its token, and keeps pull refs from being written", async () => {
    const { repo, bob, github } = bench;
    const before = repo.tip("main");
    const after = await cloneAndCommit(bob.token);
    github.takeWebhooks();
    await git("push", "origin", "main");
    const change = { ref: "refs/heads/main", before, after };
    expect(github.pushes).toEqual([{ repo: "ada/library", login: "bob", changes: [change] }]);
    expect(github.takeWebhooks()).toMatchObject([
      { name: "push", payload: { ...change, sender: { login: "bob" } } },
    ]);
    await expect(git("push", "origin", "main:refs/pull/1/head")).rejects.toThrow(/hidden ref/);
  });

  test("refuses no token, a stranger, and a reader's push", async () => {
    const { repo, github } = bench;
    const eve = github.account("eve");
    await expect(git("ls-remote", repo.remote())).rejects.toThrow(/Username/);
    await expect(git("ls-remote", repo.remote(eve.token))).rejects.toThrow(/not found/);
    repo.grant(eve, "read");
    await cloneAndCommit(eve.token);
    await expect(git("push", "origin", "main")).rejects.toThrow(/403/);
  });

  test.each(["before", "after", "hang-up", "expired-token"] as const)("fails a push: %s", async (how) => {
    const { repo, ada, github } = bench;
    const commit = await cloneAndCommit(ada.token);
    github.fail({ on: /^PUSH .* refs\/heads\/record$/, how });
    await git("push", "origin", "main");
    await expect(git("push", "origin", "main:record")).rejects.toThrow();
    expect(repo.tip("record")).toBe(how === "after" || how === "hang-up" ? commit : null);
  });

  test.each(["merge", "squash", "rebase"] as const)("will not %s a conflict", async (method) => {
    const { repo, ada } = bench;
    await repo.push(ada, "idea", { "README.md": "One way.\n" });
    await repo.openPull(ada, "idea", "Idea");
    const { commit } = await repo.push(ada, "main", { "README.md": "Another.\n" });
    await expect(repo.merge(ada, 1, method)).rejects.toMatchObject({ status: 405 });
    expect(repo.tip("main")).toBe(commit);
  });

  test("counts a pull request as merged when its head is pushed to main", async () => {
    const { repo, ada, bob, forge } = bench;
    const { commit } = await repo.push(ada, "idea", { "idea.md": "An idea." });
    await repo.openPull(ada, "idea", "Idea");
    await repo.forcePush(bob, "main", commit);
    expect(await forge.mergeOf(commit)).toMatchObject({ pull: 1, by: { login: "bob" } });
  });
});

describe("the fake's API", () => {
  test("pages by 30, and by 100 at most", async () => {
    const { repo, ada } = bench;
    for (let count = 0; count < 130; count += 1) repo.openIssue(ada, "Many");
    const octokit = tokenOctokit(repo.address, ada.token);
    const route = "GET /repos/ada/library/issues";
    expect((await octokit.request(route)).data).toHaveLength(30);
    expect((await octokit.request(route, { per_page: 500 })).data).toHaveLength(100);
    expect(await octokit.paginate(route)).toHaveLength(130);
  });

  test("refuses what GitHub refuses", async () => {
    const { repo, ada } = bench;
    repo.openIssue(ada, "Sleep");
    const { request } = tokenOctokit(repo.address, ada.token);
    const post = (path: string, data: object): Promise<unknown> =>
      request(`POST /repos/ada/library/${path}`, { data });
    const status = { state: "success", description: "x".repeat(141) };
    await expect(post("issues/1/comments", { body: "x".repeat(65_537) })).rejects.toThrow(/too long/);
    await expect(post(`statuses/${repo.tip("main")}`, status)).rejects.toThrow(/too long/);
    await expect(post("check-runs", { name: "scribe", head_sha: repo.tip("main") })).rejects.toThrow(
      /GitHub App/,
    );
  });

  test("gives Probot its installations, their repositories, and webhooks that it accepts", async () => {
    const { github, repo, ada, bob } = bench;
    const app = github.app("carrel");
    const { id } = github.install(app, repo);
    github.install(app, await github.createRepo(bob, "other"));
    const options = { appId: app.id, privateKey: app.privateKey, baseUrl: github.api };
    const probot = new Probot({ ...options, secret: "shared", logLevel: "fatal" });
    expect((await (await probot.auth()).request("GET /app/installations")).data).toHaveLength(2);
    const installed = await probot.auth(id);
    const { data } = await installed.request("GET /installation/repositories");
    expect(data.repositories.map((one) => one.full_name)).toEqual(["ada/library"]);
    await expect(installed.request("GET /repos/bob/other")).rejects.toMatchObject({ status: 404 });

    const heard: unknown[] = [];
    probot.on(
      "issues.opened",
      ({ payload }) => void heard.push([payload.issue.title, payload.installation?.id]),
    );
    const server = createServer(await probot.getNodeMiddleware()).listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/github/webhooks`;
    const webhook = repo.openIssue(ada, "Sleep");
    const statuses = [await deliver(webhook, url, "wrong"), await deliver(webhook, url, "shared")];
    server.close().closeAllConnections();
    expect([statuses, heard]).toEqual([[400, 200], [["Sleep", id]]]);
  });
});
