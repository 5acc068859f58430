import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import type { Examination } from "../../../src/features/hosting/doctor/doctor.ts";
import type { Setup } from "../../../src/features/hosting/setup/github.ts";
import type { Upgrade } from "../../../src/features/hosting/setup/upgrade.ts";
import { askSecret } from "../../../src/surfaces/cli/input.ts";
import { type Cli, fileOf, folderOf } from "../../support/cli.ts";
import { forward, serve } from "../../support/front.ts";
import type { Repo } from "../../support/github/index.ts";
import { botComments, eventsOn } from "../../support/hosted-library.ts";
import { CARREL, launch } from "../../surfaces/programs.ts";
import { KEY, runVendoredAction, statuses, useScene } from "./scene.ts";

const scene = useScene();
const FORM = ".github/ISSUE_TEMPLATE/carrel-default.yml";
const WORKFLOW = ".github/workflows/carrel.yml";

async function faultsOf(cli: Cli): Promise<Record<string, string | null>> {
  const { code, stdout } = await cli.run("doctor", "--json");
  const { ok, checks }: Examination = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  return Object.fromEntries(
    checks.filter(({ status }) => status === "fault").map(({ check, fix }) => [check, fix]),
  );
}

describe("a library with a history, moved into a repository that has old issues", () => {
  let cli: Cli;
  let repo: Repo;
  let printed: string;

  beforeAll(async () => {
    const { github, ada } = scene;
    repo = await github.createRepo(ada, "library", { actionsMayOpenPulls: false });
    Object.assign(repo.settings, { defaultBranch: "master" });
    repo.openIssue(ada, "An old note", "What does caffeine do?");
    github.clock.advance(5);
    cli = scene.terminal({ ANTHROPIC_API_KEY: KEY });
    await cli.json("init", ".", "--sample");
    await cli.add({ "tea.md": "# Tea\n\nTea holds theanine." });
    printed = await cli.text("github", "setup", "ada/library");
    delete cli.env.ANTHROPIC_API_KEY;
  });

  test("it is installed whole, and she is told what to expect and what to do next", async () => {
    expect(repo.tip("main")).toBe(cli.git("rev-parse", "main"));
    expect(cli.git("status", "--porcelain")).toBe("");
    expect(repo.actionsMayOpenPulls).toBe(true);
    expect(repo.settings).toMatchObject({
      defaultBranch: "main",
      labels: expect.arrayContaining(["no-carrel", "carrel-alarm", "template:default"]),
      secrets: new Map([["ANTHROPIC_API_KEY", KEY]]),
    });
    expect(repo.settings.rulesets).toHaveLength(3);
    expect(repo.settings.rulesets.slice(1)).toMatchObject([
      { bypass_actors: [{ bypass_mode: "exempt" }] },
      { rules: [{ parameters: { require_extra_approval_for_unattributed_changes: false } }, {}] },
    ]);
    expect(repo.forbids(scene.ada, "refs/heads/main", "push")).toBe(true);
    expect(printed).toMatch(/waits for GitHub to start a runner/);
    expect(printed).toMatch(/collaborator can read the whole transcript/);
    expect(printed).toContain(`${repo.webUrl}/issues/new/choose`);
    expect(await faultsOf(cli)).toEqual({});
  });

  test("the token is not on disk, and the key never travels in the clear", () => {
    expect(readFileSync(join(cli.dir, ".git/config"), "utf8") + printed).not.toMatch(
      /ghp_|x-access-token|sk-ant/,
    );
    expect(JSON.stringify(scene.github.requests)).not.toContain(KEY);
  });

  test("the vendored Action answers a first issue from the form, opens the waiting proposal, and leaves the old issue", async () => {
    const form = parse((await repo.read("main", FORM)) ?? "");
    const body = `### ${form.body[0].attributes.label}\n\nHow does caffeine affect sleep latency?`;
    const { number } = repo.openIssue(scene.ada, "Caffeine", body, form.labels);

    expect(await runVendoredAction(repo)).toMatchObject({ code: 0 });
    expect(botComments(repo, number)).toEqual([expect.stringMatching(/longer sleep latency/)]);
    expect(botComments(repo, 1)).toEqual([]);
    expect(repo.openPulls().map(({ pull }) => pull.branch)).toContain("proposal/2");
    expect(await repo.git.run(["grep", "-l", "theanine", "proposal/2", "--", "store"])).toContain("masters");
  });

  test("a repeat writes nothing, even with a key at hand", async () => {
    const before = scene.writes();
    const again = await scene
      .terminal({ ANTHROPIC_API_KEY: "sk-ant-another" }, cli.dir)
      .json<Setup>("github", "setup", "ada/library");
    expect(new Set(Object.values(statuses(again)))).toEqual(new Set(["kept"]));
    expect(scene.writes()).toBe(before);
  });

  test("a later command in that folder pushes, with the token that gh holds", async () => {
    const gh = fileOf("gh", `#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo ${scene.ada.token}\n`);
    chmodSync(gh, 0o755);
    const later = scene.terminal({ GH_TOKEN: "", GITHUB_SERVER_URL: "", PATH: dirname(gh) }, cli.dir);
    const added = await later.add({ "cocoa.md": "# Cocoa\n\nCocoa holds theobromine." });
    expect(added.url).toContain(`${repo.webUrl}/pull/`);
  });

  test("without a token, it says how to give one", async () => {
    const { message } = await scene.terminal({ GH_TOKEN: "" }, cli.dir).failure("proposals");
    expect(message).toMatch(/no token that may open it.*set GH_TOKEN/);
  });

  test("an upgrade is one pull request that passes its checks, and main waits for her merge", async () => {
    await repo.push(scene.ada, "main", { ".github/carrel/stale.js": "old", [FORM]: "name: Old" });
    const main = repo.tip("main");
    const { files, url } = await cli.json<Upgrade>("github", "upgrade");
    expect(files).toEqual([
      { path: FORM, change: "modified" },
      { path: ".github/carrel/stale.js", change: "removed" },
    ]);
    expect((await cli.json<Upgrade>("github", "upgrade")).url).toBe(url);
    expect(repo.tip("main")).toBe(main);

    const { number, pull } = repo.pull(Number(url?.split("/").at(-1)));
    await runVendoredAction(repo);
    const checks = repo.statuses.filter(({ sha }) => sha === pull.head);
    expect(Object.fromEntries(checks.map(({ context, state }) => [context, state]))).toMatchObject({
      scribe: "success",
      governance: "success",
    });
    await repo.merge(scene.ada, number);
    expect(await cli.json("github", "upgrade")).toEqual({ files: [], conflicts: [], url: null });
  });

  test("doctor gives the fix for each fault, and set-up mends the settings", async () => {
    const app = scene.github.app("carrel");
    const posted = repo.comment(app.bot, 1, "<!-- carrel:note -->\nHello");
    Object.assign(repo, { private: false, actionsMayOpenPulls: false });
    Object.assign(repo.settings.rulesets[0] ?? {}, { enforcement: "disabled" });
    expect(await faultsOf(cli)).toEqual({
      visibility: expect.stringContaining("Make it private"),
      protection: "Run `carrel github setup ada/library`.",
      permissions: "Run `carrel github setup ada/library`.",
      mode: expect.stringContaining("uninstall the App"),
    });

    repo.private = true;
    repo.deleteComment(scene.ada, posted.comment);
    const mended = await cli.json<Setup>("github", "setup", "ada/library", "--replace-key");
    expect(statuses(mended)).toMatchObject({ permissions: "done", rulesets: "done" });
    expect(await faultsOf(cli)).toEqual({});
  });

  test("a change to the App goes by pull request, and its rulesets wait for the merge and for the App", async () => {
    const app = scene.github.app("carrel-two");
    const toApp = async () =>
      statuses(await cli.json<Setup>("github", "setup", "ada/library", "--app", `${app.id}`));
    expect(await toApp()).toMatchObject({ files: "waiting", rulesets: "waiting" });
    await repo.merge(scene.ada, repo.issues.length);
    expect(await repo.read("main", WORKFLOW)).toBeNull();
    expect(await toApp()).toMatchObject({ files: "kept", rulesets: "waiting" });
    scene.github.install(app, repo);
    expect(await toApp()).toMatchObject({ rulesets: "done" });

    expect(JSON.stringify(repo.settings.rulesets)).toContain(`"context":"scribe","integration_id":${app.id}`);
    const writers = [app.bot, scene.ada, scene.github.actions.bot].map(
      (user) => !repo.forbids(user, "refs/heads/record", "push"),
    );
    expect(writers).toEqual([true, true, false]);
    expect(await cli.failure("github", "setup", "ada/library")).toMatchObject({
      exit: 2,
      message: expect.stringContaining("--action"),
    });
  });
});

describe("a first set-up", () => {
  test("a dry run changes nothing, here or there", async () => {
    const cli = scene.terminal({ OPENAI_API_KEY: "sk-test" });
    const before = scene.writes();
    const planned = await cli.json<Setup>("github", "setup", "ada/dry", "--dry-run");
    expect(new Set(Object.values(statuses(planned)))).toEqual(new Set(["planned"]));
    expect([scene.writes(), readdirSync(cli.dir)]).toEqual([before, []]);
  });

  test("on GitHub Free, for an organisation's App, it founds a library with no workflow and says what is only detected", async () => {
    const lab = scene.github.account("lab");
    scene.github.organisations.set(lab, [scene.ada]);
    scene.github.freePlan.add(lab);
    const cli = scene.terminal({ ANTHROPIC_API_KEY: KEY }, folderOf({ "notes.txt": "Hers" }));
    const setup = await cli.json<Setup>("github", "setup", "lab/free", "--app", "7");

    const repo = scene.repo("free");
    expect(setup.library).toBe(join(cli.dir, "free"));
    expect(setup.steps.find(({ step }) => step === "rulesets")).toMatchObject({
      status: "skipped",
      message: expect.stringMatching(/nothing is prevented.*detects/),
    });
    expect([repo.private, repo.settings.secrets.size]).toEqual([true, 0]);
    expect(await repo.git.lines(["ls-tree", "--name-only", "main:.github"])).toEqual(["ISSUE_TEMPLATE"]);
  });

  test("stopped after each of its writes in turn, it still ends whole, with nothing made twice", async () => {
    const cli = scene.terminal({ ANTHROPIC_API_KEY: KEY });
    // A PUT or a PATCH is tried again at once, so these are the writes that can stop it.
    const struck: string[] = [];
    const afterwards = (label: string): number => struck.push(label);
    scene.github.fail({ on: /^(POST|PUSH) /, how: "hang-up", times: Infinity, afterwards });
    let runs = 1;
    while ((await cli.run("github", "setup", "ada/stopped")).code !== 0 && runs < 20) runs++;
    scene.github.clearFaults();

    const repo = scene.repo("stopped");
    // Git itself sends a push once more when its connection drops.
    const writes = struck.filter((label, at) => !label.startsWith("PUSH") || label !== struck[at - 1]);
    expect(writes.length).toBeGreaterThanOrEqual(8);
    // From the front page on, a run finds out for itself that its write arrived.
    expect(runs).toBe(writes.findIndex((label) => label.endsWith("carrel-pages")) + 1);
    expect(repo.issues).toHaveLength(1);
    expect((await eventsOn(repo)).filter(({ type }) => type === "library.moved")).toEqual([
      expect.objectContaining({ commit: repo.tip("main") }),
    ]);
    expect(await faultsOf(cli)).toEqual({});
    const check = launch([CARREL, "check"], cli.env, cli.dir);
    expect([await check.exit, check.output()]).toEqual([0, "The library is whole.\n"]);
  });

  test("a server that does not know the field for extra approvals still gets its rulesets", async () => {
    const server = await serve(async (incoming, response) => {
      const body = await buffer(incoming);
      if (body.includes("require_extra_approval"))
        response.writeHead(422, { "content-type": "application/json" }).end('{"message":"Invalid rule"}');
      else forward(incoming, response, scene.github.url, body);
    });
    await scene.terminal({ GITHUB_SERVER_URL: server }).json("github", "setup", "ada/older");
    expect(scene.repo("older").settings.rulesets).toHaveLength(3);
  });

  test("a key typed at the terminal is not shown", async () => {
    const [stdin, stderr] = [new PassThrough(), new PassThrough()];
    const answer = askSecret({ stdin, stdout: stderr, stderr }, "Key: ");
    stdin.write(`${KEY}\r`);
    expect([await answer, String(stderr.read())]).toEqual([KEY, "Key: \n"]);
  });
});

describe("a library that stays in its folder", () => {
  let cli: Cli;

  beforeAll(async () => {
    const { github, ada } = scene;
    await github.createRepo(ada, "open", { private: false });
    await github.createRepo(ada, "thesis", { files: { "thesis.tex": "Years of work" } });
    (await github.createRepo(github.account("bob"), "his")).grant(ada, "write");
    cli = scene.terminal();
    await cli.json("init", ".");
  });

  test.each([
    ["a public repository", "ada/open", {}, /public.*allow-public/],
    ["unrelated history", "ada/thesis", {}, /not from this library/],
    ["another's repository", "bob/his", {}, /not an administrator/],
    ["a name with no owner", "library", {}, /ada\/my-library/],
    ["no token", "ada/new", { GH_TOKEN: "" }, /settings\/tokens\/new/],
    ["a dead token", "ada/new", { GH_TOKEN: "ghp_dead" }, /does not accept your token/],
    ["a broken key", "ada/new", { OPENAI_API_KEY: "sk- 1" }, /OPENAI_API_KEY holds a space/],
  ])("set-up refuses %s, and changes nothing", async (_, name, env, message) => {
    const before = [scene.writes(), cli.git("rev-parse", "main", "record"), cli.git("remote")];
    expect((await scene.terminal(env, cli.dir).failure("github", "setup", name)).message).toMatch(message);
    expect([scene.writes(), cli.git("rev-parse", "main", "record"), cli.git("remote")]).toEqual(before);
  });

  test("set-up names the scope that a classic token lacks", async () => {
    const narrow = scene.terminal({ GH_TOKEN: scene.github.classicToken(scene.ada, ["repo"]) }, cli.dir);
    expect((await narrow.failure("github", "setup", "ada/new")).message).toMatch(
      /lacks the `workflow` scope/,
    );
  });

  test("doctor finds a broken rule and a misplaced key", async () => {
    expect(await faultsOf(cli)).toEqual({});
    cli.amend("carrel.yml", "allow-public: false", "allow-public: perhaps");
    expect(await faultsOf(scene.terminal({ OPENAI_API_KEY: KEY }, cli.dir))).toEqual({
      keys: "Set it as ANTHROPIC_API_KEY instead.",
      rules: expect.stringContaining("Mend that on main"),
    });
    expect(await faultsOf(scene.terminal())).toEqual({ library: expect.stringContaining("carrel init") });
  });
});
