import { afterEach, describe, expect, test } from "vitest";
import { tokenOctokit } from "../../../src/base/forge/token.ts";
import { appSettings } from "../../../src/surfaces/app/app-settings.ts";
import { githubApp } from "../../../src/surfaces/app/github-app.ts";
import { type Bench, CLIENTS, useBench } from "../../base/forge/bench.ts";
import { changeToAppAndBack, setUpAndUpgrade, setUpInVain, setUpOnFreePlan } from "./administration.ts";
import { API_VERSION, type Exchange, exchangeFaults, kindOf, webhookFaults } from "./description.ts";
import { askAboutAccess, CHECK, converse, DISPLAY, propose, watched } from "./every-call.ts";
import { unexercised } from "./routes.ts";

const traffic: Exchange[] = [];

/** A bench on which each test ends by holding every request, response and webhook to the description. */
function useDescribedBench(client: (typeof CLIENTS)[number]): Bench {
  const bench = useBench(client);
  afterEach(() => {
    const { webhooks } = bench.github;
    // The description is of the REST API alone.
    const requests = bench.github.requests.filter(({ path }) => path !== "/graphql");
    traffic.push(...requests);
    expect([...new Set([...requests.flatMap(exchangeFaults), ...webhooks.flatMap(webhookFaults)])]).toEqual(
      [],
    );
  });
  return bench;
}

function statuses({ github }: Bench): number[] {
  return [...new Set(github.requests.map(({ status }) => status))].sort();
}

describe.each(CLIENTS)("GitHub's description holds, with %s,", (client) => {
  const bench = useDescribedBench(client);

  test("for every method of a forge", async () => {
    const { forge, unused } = watched(bench.forge);
    await askAboutAccess(forge);
    await converse(forge, bench);
    await propose(forge, bench);
    expect([...unused]).toEqual([]);
    const inRepository = bench.github.requests.filter(({ path }) => path.startsWith("/repos/"));
    expect(new Set(inRepository.map(({ apiVersion }) => apiVersion))).toEqual(new Set([API_VERSION]));
  });

  test("for what is deleted, moved or unknown", async () => {
    const { github, repo, ada, bob, forge } = bench;
    const deleted = repo.openIssue(ada, "Deleted").number;
    const moved = repo.openIssue(ada, "Moved").number;
    const orphaned = repo.openIssue(bob, "By someone who has left").number;
    repo.comment(bob, orphaned, "Goodbye.");
    repo.close(bob, orphaned);
    await repo.push(bob, "notes", { "notes.md": "A note.\n" });
    const pull = (await repo.openPull(bob, "notes", "A note")).number;
    await repo.merge(bob, pull, "squash");
    repo.deleteIssue(ada, deleted);
    const elsewhere = await github.createRepo(ada, "elsewhere");
    elsewhere.private = false;
    repo.transferIssue(ada, moved, elsewhere);
    bob.deleted = true;

    expect(await forge.threadsSince(null)).toMatchObject([{ author: { login: "ghost" } }, { number: pull }]);
    expect(await forge.commentsSince(null)).toMatchObject([{ author: { login: "ghost" } }]);
    expect(await forge.pullFrom("notes")).toEqual(await forge.pull(pull));
    expect(await forge.movements("")).toMatchObject([{ by: null }, { by: { login: "ada" } }]);
    await forge.lastActor(orphaned, "closed");
    const answers = [
      await forge.thread(deleted),
      await forge.thread(moved),
      await forge.lastActor(deleted, "closed"),
      await forge.comment(1),
      await forge.editComment(1, DISPLAY),
      await forge.pull(99),
      await forge.mergeOf("f".repeat(40)),
    ];
    expect(answers).toEqual(answers.map(() => null));
    expect(statuses(bench)).toEqual(expect.arrayContaining([301, 404, 410, 422]));
  });

  test("for refusals, outages and rate limits, and for the looks that follow a doubtful create", async () => {
    const { github, repo, ada, forge } = bench;
    const { commit } = await repo.push(ada, "proposal/1", { "map/e1.md": "An edge.\n" });
    const creates = [
      () => forge.createIssue("An alarm", DISPLAY, []),
      () => forge.createComment(1, DISPLAY),
      () => forge.createPull("proposal/1", "One edge", DISPLAY),
      () => forge.ensureChecks(commit, [CHECK], { fresh: true }),
    ];
    for (const create of creates) {
      github.fail({ on: /^POST \/repos/, how: "after" });
      await create();
    }
    for (const how of ["primary-limit", "secondary-limit"] as const) {
      github.fail({ on: /^GET \/repos/, how });
      expect(await forge.isPublic()).toBe(false);
    }
    expect(await forge.createPull("proposal/1", "Again", DISPLAY)).toMatchObject({ title: "One edge" });
    await expect(forge.createPull("missing", "No branch", DISPLAY)).rejects.toThrow(/head is invalid/);
    await expect(forge.ensureChecks("f".repeat(40), [CHECK], { fresh: true })).rejects.toThrow(/No commit/);
    await repo.merge(ada, 2);
    await expect(forge.editPull(2, { open: true })).rejects.toThrow(/is merged/);
    expect(statuses(bench)).toEqual([200, ...(client === "Probot" ? [201] : []), 403, 422, 502]);
  });
});

describe("GitHub's description holds", () => {
  const bench = useDescribedBench("the Actions token");

  test("for an App that signs in, lists its libraries, gets a token for git, and outlives a token", async () => {
    const { github, repo, ada } = bench;
    const app = github.app("carrel");
    github.install(app, repo);
    const env = {
      APP_ID: String(app.id),
      PRIVATE_KEY: app.privateKey,
      WEBHOOK_SECRET: "secret",
      GITHUB_API_URL: github.api,
    };
    const machine = { env, now: () => new Date() };
    const [served] = await (await githubApp(appSettings(machine), machine, () => {})).repositories();
    const access = await served?.connect();
    expect(await access?.authorization()).toMatch(/^Basic /);
    github.fail({ on: /^POST \/repos/, how: "expired-token" });
    const reply = await access?.forge.createComment(repo.openIssue(ada, "Coffee").number, DISPLAY);
    expect(reply?.author.login).toBe("carrel[bot]");

    const stranger = { ...appSettings(machine), appId: 999 };
    await expect(githubApp(stranger, machine, () => {})).rejects.toThrow(/does not accept this App's id/);
  });

  test("for a personal token, and for an Actions token that may not do what it tries", async () => {
    const { github, repo, ada, forge, connect } = bench;
    const hers = connect({ octokit: tokenOctokit(repo.address, ada.token), self: null });
    expect(await hers.tokenHolder()).toMatchObject({ login: "ada" });
    expect(await hers.createIssue("Mine", DISPLAY, [])).toMatchObject({ marker: DISPLAY.marker });

    repo.actionsMayOpenPulls = false;
    await repo.push(ada, "proposal/1", { "map/e1.md": "An edge.\n" });
    expect(await forge.createPull("proposal/1", "One edge", DISPLAY)).toBe("forbidden");
    await expect(connect({ self: null }).openPulls()).rejects.toThrow(/did not allow/);
    github.fail({ on: /^GET/, how: "expired-token" });
    await expect(forge.isPublic()).rejects.toThrow(/does not accept Carrel's token/);
  });

  test("for set-up, doctor and an upgrade", () => setUpAndUpgrade(bench));

  test("for set-up in an empty repository with an App, and the change back to the Action", () =>
    changeToAppAndBack(bench));

  test("for set-up in an organisation whose plan has no rulesets", () => setUpOnFreePlan(bench));

  test("for a set-up that cannot go ahead", () => setUpInVain(bench));

  test("for the fake's routes that only tests use", async () => {
    const { repo, ada, forge } = bench;
    const { request } = tokenOctokit(repo.address, ada.token);
    const { comment } = repo.comment(ada, repo.openIssue(ada, "Coffee").number, "A slip.");
    await request(`DELETE /repos/${repo.fullName}/issues/comments/${comment}`);
    await forge.ensureChecks(repo.tip("main") ?? "", [CHECK], { fresh: true });
    const { data } = await request(`GET /repos/${repo.fullName}/commits/main/statuses`);
    expect([repo.comments, data]).toMatchObject([[], [{ context: CHECK.name }]]);
  });

  test("for every kind of webhook that the fake sends", async () => {
    const { github, repo, ada, bob } = bench;
    github.install(github.app("carrel"), repo);
    await repo.push(bob, "notes", { "notes.md": "A note.\n" });
    const pull = (await repo.openPull(bob, "notes", "A note")).number;
    const issue = repo.openIssue(ada, "Coffee", "Does it matter?", ["carrel"]).number;
    for (const number of [pull, issue]) {
      repo.editIssue(ada, number, { title: "Tea", body: "Or this?" });
      repo.label(ada, number, "seen");
      const { comment } = repo.comment(bob, number, "It does.");
      repo.editComment(bob, comment, "It may.");
      repo.deleteComment(bob, comment);
      repo.close(ada, number);
      repo.reopen(ada, number);
    }
    await repo.push(bob, "notes", { "notes.md": "A longer note.\n" });
    await repo.merge(ada, pull);
    await repo.forcePush(ada, "main", "main~1");
    await repo.deleteBranch(ada, "notes");
    repo.transferIssue(ada, issue, await github.createRepo(ada, "elsewhere"));
    repo.deleteIssue(ada, repo.openIssue(ada, "A slip").number);

    const kinds = (event: string, actions: string): string[] =>
      actions.split(" ").map((one) => `${event}-${one}`);
    expect(new Set(github.webhooks.map(kindOf))).toEqual(
      new Set([
        "push",
        ...kinds("issues", "opened edited labeled closed reopened transferred deleted"),
        ...kinds("issue-comment", "created edited deleted"),
        ...kinds("pull-request", "opened edited labeled closed reopened synchronize"),
      ]),
    );
  });
});

// Last, because it judges the traffic of all the tests above.
test("no route of the fake has gone unchecked", async () => {
  expect(await unexercised(traffic)).toEqual([]);
  expect(await unexercised(traffic.filter(({ path }) => path !== "/app"))).toEqual(["GET /app"]);
});
