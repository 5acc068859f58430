import { describe, expect, test } from "vitest";
import { amend } from "../../kernel/proposals/pulls.ts";
import { cast, useScene } from "../../kernel/reconciler/scene.ts";
import type { Issue } from "../../support/github/model.ts";
import { isPerformer, LATENCY } from "../../support/sample-cast.ts";
import { consulting, drafts, FACT, NOTES, QUESTION, scribing, stageFor } from "../../support/stage.ts";

describe("findings, through issue comments", () => {
  const scene = useScene();
  const dashboards = (): Issue[] =>
    scene.repo.issues.filter(({ labels }) => labels.includes("carrel-dashboard"));
  const dashboard = (): Issue => scene.repo.issue(dashboards().at(-1)?.number ?? 0);
  let thread = 0;

  test("a finding is counted under its reply, and in one dashboard that two workers do not double", async () => {
    scene.models.script = (call) => (isPerformer(call) ? { text: "Quokkas purr loudly [S9]." } : cast(call));
    thread = scene.repo.openIssue(scene.ada, "Quokkas", LATENCY.question).number;
    await scene.attend();
    expect(dashboards()).toEqual([]);
    const sweep = true;
    await Promise.all([scene.attend({ sweep }), scene.attend({ sweep, cache: await scene.hosted.folder() })]);
    await scene.attend();

    expect(scene.replies(thread)).toEqual([expect.stringContaining("1 new finding · 0 proposals awaiting")]);
    expect(dashboards()).toHaveLength(1);
    expect(dashboard().body).toMatch(/Finding 1\*\* \(\d{4}-\d\d-\d\d, at \[t2\].*cites a source/);
    expect(dashboard().body).not.toMatch(/quokka/i);
    expect(await scene.events("conversation.opened")).toHaveLength(1);
  });

  test("only an administrator's look or disposal counts, and an earlier footer does not move", async () => {
    const [before] = scene.replies(thread);
    const refused = await scene.say(thread, "/findings\n/finding 1 expected It is harmless", scene.bob);
    expect(refused).toContain("They stay new");
    expect(refused).toContain("Only an administrator");
    expect(dashboard().body).toContain("1 new finding");

    expect(await scene.say(dashboard().number, "/findings")).toContain("1 new finding");
    expect(dashboard().body).toMatch(/0 new findings[\s\S]*Seen, and still open/);
    await scene.attend({ sweep: true });
    expect(scene.replies(thread)[0]).toBe(before);
  });

  test("a fix is reopened while the fault stands, and confirmed once it is gone", async () => {
    expect(await scene.say(thread, "/finding 1 fixed I hope so")).toContain("not fixed, so it is open again");
    expect(dashboard().body).toContain("1 new finding");
    scene.models.script = cast;
    await scene.say(thread, "/retry t1");
    expect(await scene.say(thread, "/finding 1 fixed Asked again")).toContain("code confirms it");
    expect(dashboard().body).toContain("0 new findings · 1 proposal awaiting a decision");
    expect(dashboard().body).toContain(`#${scene.repo.openPulls()[0]?.number}`);
  });

  test("with a dashboard, an ordinary turn costs at most 16 requests and 4 pushes", async () => {
    const { github } = scene;
    for (const text of ["Tea goes with biscuits.", "Thank you."]) {
      const [requests, pushes] = [github.requests.length, github.pushes.length];
      await scene.say(thread, text);
      expect(github.requests.length - requests).toBeLessThanOrEqual(16);
      expect(github.pushes.length - pushes).toBeLessThanOrEqual(4);
    }
  });

  test("the dashboard survives being edited, closed and deleted", async () => {
    const { number, body } = dashboard();
    dashboard().body = "Why does coffee keep me awake?";
    scene.repo.close(scene.ada, number);
    await scene.attend();
    expect(dashboard()).toMatchObject({ number, body, closedAt: null });

    scene.repo.deleteIssue(scene.ada, number);
    await scene.attend({ sweep: true });
    expect(dashboard().number).toBeGreaterThan(number);
    expect(dashboard().body).toBe(body);
  });

  test("an expected fault ends its alarm, and is not raised again", async () => {
    await amend(scene, "templates/frugal.yml", (text) => `${text}\nthreshold: [`);
    await scene.attend();
    expect(scene.alarms).toHaveLength(1);
    await scene.say(thread, "/finding 2 expected I do not use that template");
    expect(scene.alarms).toEqual([]);
    expect(await scene.events("finding.raised")).toHaveLength(2);
    expect(dashboard().body).not.toContain("Finding 2");
    await amend(scene, "templates/frugal.yml", (text) => text.replace("\nthreshold: [", ""));
    await scene.attend();
    await scene.expectSound();
  });
});

describe("at the command line", () => {
  const stage = stageFor({ ...NOTES, "bark.md": "# Bark\n\nBark mulch turns soil acid over many years.\n" });
  const UNFOUNDED = consulting("mulch soil", "Mulch poisons the soil within a week.");
  type Listed = { new: number; findings: { kind: string; status: string; message: string | null }[] };

  test("each watcher's findings are listed once, and a burst is noticed only when she has asked for that", async () => {
    const auditor = () => ({
      json: {
        wrong: [{ edge: 1, evidence: [1], grounds: "Zebras say otherwise." }],
        missed: drafts("straw|related|price"),
      },
    });
    const cli = stage.open({ performer: UNFOUNDED });
    expect(await cli.text("say", QUESTION)).not.toContain("burst");
    cli.amend("carrel.yml", /# burst: .*/, "burst: { findings: 2, turns: 2 }");
    expect(await cli.text("say", QUESTION)).toContain("A burst of findings: 2 within 2 turns");
    expect(await cli.text("say", QUESTION)).not.toContain("burst");

    stage.players = { scribe: scribing("mulch|related|soil"), auditor };
    await cli.say(QUESTION);
    await cli.say("@auditor look again", "c4");
    const listed = await cli.json<Listed>("findings");
    expect([...new Set(listed.findings.map(({ kind }) => kind))]).toEqual([
      "low-score",
      "wrong-edge",
      "missed-edge",
    ]);
    expect(listed.new).toBe(listed.findings.length);
    expect((await cli.json<Listed>("findings")).new).toBe(0);

    expect(await cli.text("say", "/finding 1, 2 later Busy\n/finding 4 fixed Dropped")).toContain(
      "still proposed",
    );
    await cli.say("/drop 1 It is wrong", "c4");
    expect(await cli.text("say", "/finding 4 fixed Dropped")).toContain("code confirms it");
    await cli.say("/withhold t8 Private");
    expect(await cli.text("say", "/findings all")).toMatch(/For later[\s\S]*Fixed[\s\S]*doubts edge 1/);
    expect(JSON.stringify(await cli.json("findings"))).not.toContain("Zebras");
    for (const wrong of [
      "/finding 99 later Why",
      "/finding 1 later",
      "/finding 1 gone Why",
      "/score t2 101 Why",
    ])
      expect((await cli.failure("say", wrong)).exit).toBe(2);
  });

  test("a failed watcher is confirmed as fixed only once it has worked", async () => {
    const cli = stage.open({ verifier: () => ({ refuse: true }) });
    await cli.say(QUESTION);
    expect(await cli.text("say", "/finding 1 fixed New key")).toContain("has not run since it failed");
    stage.players = {};
    await cli.say(QUESTION);
    expect((await cli.json<Listed>("findings")).findings).toMatchObject([
      { kind: "watcher-failed", status: "fixed" },
    ]);
  });

  test("/salvage finds unused passages and overridden scores, until their turn is withheld", async () => {
    const cli = stage.open();
    await cli.say(QUESTION);
    expect(await cli.text("say", "/score t2 40 It leaves out acidity")).toContain("The verifier gave 100%");
    const another = cli.copy();
    another.git("config", "user.name", "Another");
    await another.say("/score t2 90 It is fine");
    expect(await another.text("say", "/salvage")).toMatch(/Another gave 90%[\s\S]*gave 40%/);
    const floor = await cli.text("say", "/salvage");
    expect(floor).toContain("Bark mulch turns soil acid");
    expect(floor).toMatch(/t2: the verifier gave 100%, and .* gave 40%/);
    expect(floor).not.toContain(FACT);
    expect(await cli.text("say", "/salvage bark")).toMatch(/^(?![\s\S]*gave 40%)[\s\S]*Bark mulch/);
    await cli.say("/withhold t1 Private");
    expect(await cli.text("say", "/salvage bark")).toContain("Nothing with those words");
  });

  test("usage is priced with its cached tokens, and no call is made past a cap in money or without a price", async () => {
    const usage = { input: 1_000_000, cached: 500_000, output: 1000 };
    const cli = stage.open({ performer: () => ({ text: "Hello!", usage }) });
    const prices = "{ anthropic:claude-opus-5-6: { input: 2, cached: 1, output: 500 } }";
    cli.amend("carrel.yml", /turn: \d+/, "turn: 2000000");
    cli.amend(
      "carrel.yml",
      /^dashboard:/m,
      `money: { currency: EUR, prices: ${prices}, caps: { month: 2 } }\ndashboard:`,
    );
    expect(await cli.text("say", "Good morning")).toContain("claude-sonnet-5-6 has no price");
    expect(stage.calls()[0]?.body.max_tokens).toBeLessThan(4000);
    const spent = [{ ...usage, calls: 1, cost: 2 }];
    expect(await cli.json("usage")).toMatchObject({
      by: { conversation: spent, role: spent, person: spent, day: spent },
      caps: [{ period: "month", cap: 2, spent: 2 }],
    });

    cli.time = "2026-01-20T00:00:00Z";
    expect((await cli.failure("say", "Good evening")).message).toContain("money.caps.month");
    expect(await cli.text("say", "/usage")).toContain("This month: 2.00 EUR of a cap of 2.00 EUR.");
    expect(stage.calls()).toHaveLength(1);
    cli.time = "2026-02-01T00:00:00Z";
    expect((await cli.say("/retry", "c2")).reply?.text).toBe("Hello!");
  });
});
