import { describe, expect, test } from "vitest";
import { ALL_PASS, edgesIn, useScene } from "../../kernel/reconciler/scene.ts";
import { LATENCY } from "../../support/sample-cast.ts";

describe("accepting what the scribe proposes", () => {
  const scene = useScene();

  test("a pull request gives each edge in plain words by its quotation, weakest first, and is checked", async () => {
    const { thread, pull } = await scene.propose(LATENCY.question);
    await scene.say(thread, "Tea goes with biscuits.");

    expect(edgesIn(pull)).toEqual(["2", "1"]);
    expect(pull.title).toMatch(/^Add 2 edges to the map/);
    expect(pull.body).toMatch(
      /- \[x\] \*\*Edge 1:\*\* caffeine .*sleep latency.*\n\n> Caffeine causes longer sleep latency/i,
    );
    expect(pull.body).toContain("> Tea goes with biscuits.");
    expect(pull.body).toMatch(/\*\*New concepts:\*\* caffeine, sleep latency, tea and biscuits/);
    expect(pull.body).toContain("```mermaid\nflowchart LR");
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
    expect(scene.replies(thread)).toEqual(Array(2).fill(expect.stringContaining(`review #${pull.number}`)));
  });

  test("her comment stops it growing, so the next edge starts another", async () => {
    scene.repo.comment(scene.ada, 2, "These two belong in chapter one.");
    await scene.say(1, "Milk goes with honey.");

    expect(scene.repo.openPulls().map(edgesIn)).toEqual([["2", "1"], ["3"]]);
    expect(scene.replies(2)).toEqual([]);
  });

  test("merge, squash and rebase are each approved, with her /reason or else the proposal's, and never a mere comment", async () => {
    const { repo, ada } = scene;
    const { thread, pull } = await scene.propose("Salt goes with pepper.");
    await scene.say(thread, "Oil goes with vinegar.");
    repo.comment(ada, 3, "/reason It belongs in chapter two.");
    const landed = [
      await repo.merge(ada, 2, "merge"),
      await repo.merge(ada, 3, "squash"),
      await repo.merge(ada, pull.number, "rebase"),
    ];
    await scene.attend();

    expect(await scene.events("landing.judged")).toMatchObject(
      landed.map(({ commit }) => ({ to: commit, verdict: "approved", by: { name: "ada" } })),
    );
    expect(await scene.events("proposal.merged")).toMatchObject([
      { reasonFrom: "proposal" },
      { reason: "It belongs in chapter two.", reasonFrom: "administrator" },
      { head: pull.pull.head },
    ]);
    expect(await scene.files("main", "map")).toHaveLength(5);
    expect([...repo.tips.keys()].sort()).toEqual(["refs/heads/main", "refs/heads/record"]);
  });

  test("a merge does not undo an earlier /drop", async () => {
    const { pull } = await scene.propose("Bread goes with butter. Fish goes with chips.");
    const [edge] = edgesIn(pull);
    scene.repo.comment(scene.ada, pull.number, `/drop ${edge} too homely`);
    await scene.repo.merge(scene.ada, pull.number);
    await scene.attend();

    expect((await scene.events("proposal.merged")).at(-1)?.items).toHaveLength(1);
    expect(await scene.events("finding.raised")).toEqual([]);
    expect(pull.body).toContain(`You dropped edge ${edge} before merging, so it is not on the map.`);
  });

  test("an edge that loses a race with her merge moves to a new proposal", async () => {
    const { repo, github, ada } = scene;
    const { thread, pull } = await scene.propose("Gin goes with tonic.");
    const race = github.fail({ on: /^PUSH .*proposal/, how: () => repo.merge(ada, pull.number, "squash") });
    await scene.say(thread, "Rum goes with cola.");
    // The run that finds the merge cannot mend what is displayed, so that falls to the next.
    github.fail({ on: /^PATCH /, how: "before", times: Infinity });
    await expect(scene.attend()).rejects.toHaveProperty("code");
    github.clearFaults();
    await scene.attend();

    expect(race.struck).toBe(1);
    expect(repo.openPulls().map(({ title }) => title)).toEqual([expect.stringMatching(/^Add 1 edge.*rum/)]);
    expect(pull.body).not.toContain("Rum");
    expect(scene.replies(thread).at(-1)).toContain(`review #${repo.openPulls()[0]?.number}`);
    await scene.expectSound();
  });
});

describe("refusing it", () => {
  const scene = useScene();
  const PULL = 2;

  test("only an administrator's /drop takes an edge out", async () => {
    const { pull } = await scene.propose("Tea goes with biscuits. Milk goes with honey.");
    scene.repo.comment(scene.bob, PULL, "/drop 2 not to my taste");

    expect(await scene.say(PULL, "/drop 1 too vague")).toMatch(
      /Only an administrator[\s\S]*Dropped edge 1\./,
    );
    expect(edgesIn(pull)).toEqual(["2"]);
    expect(await scene.files(pull.pull.head, "map")).toHaveLength(1);
    expect((await scene.files(pull.pull.head, "registry")).join()).not.toContain("biscuits");
    expect(await scene.events("items.dropped")).toMatchObject([{ reason: "too vague" }]);
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
  });

  test("a collaborator's closing decides nothing, even when he deletes the branch", async () => {
    const { repo, bob } = scene;
    repo.close(bob, PULL);
    await scene.attend();
    expect(repo.pull(PULL).closedAt).toBeNull();
    expect(scene.replies(PULL).at(-1)).toContain("Only an administrator can refuse");

    await repo.deleteBranch(bob, "proposal/2");
    await scene.attend();
    expect(repo.openPulls().map(edgesIn)).toEqual([["2"]]);
    expect(await scene.events("proposal.rejected")).toEqual([]);
  });

  test("her closing refuses it, with her /reason before her last comment, and it stays away", async () => {
    const { repo, ada } = scene;
    const number = repo.openPulls()[0]?.number ?? 0;
    repo.comment(ada, number, "/reason Not my subject");
    repo.comment(ada, number, "Thanks all the same.");
    repo.close(ada, number);
    await scene.say(1, "Tea goes with biscuits. Milk goes with honey.");

    expect(await scene.events("proposal.rejected")).toMatchObject([{ reason: "Not my subject" }]);
    expect(repo.openPulls()).toEqual([]);
  });

  test("her reopening brings back what she closed, and not what she dropped; a collaborator's does not", async () => {
    const { repo, ada, bob } = scene;
    const number = repo.pulls().at(-1)?.number ?? 0;
    repo.reopen(bob, number);
    await scene.attend();
    expect(repo.openPulls()).toEqual([]);

    repo.reopen(ada, number);
    await scene.attend();
    expect(repo.openPulls().map(edgesIn)).toEqual([["2"]]);
    expect(await scene.events("proposal.reopened")).toHaveLength(1);
  });

  test("dropping the last edge closes the pull request, and /reconsider proposes it afresh", async () => {
    const number = scene.repo.openPulls()[0]?.number ?? 0;
    await scene.say(number, "/drop 2");
    expect(scene.repo.openPulls()).toEqual([]);

    await scene.say(1, "/reconsider 1-2 I was hasty");
    expect(scene.repo.openPulls().map(edgesIn)).toEqual([["1", "2"]]);
  });

  test("an edge that was not on the head that she closed moves on", async () => {
    const { repo, ada, models } = scene;
    const { thread, pull } = await scene.propose("Gin goes with tonic.");
    const { script } = models;
    models.script = (call) => {
      models.script = script;
      repo.comment(ada, pull.number, "No drinks, please.");
      repo.close(ada, pull.number);
      return script(call);
    };
    await scene.say(thread, "Rum goes with cola.");

    const rejection = (await scene.events("proposal.rejected")).at(-1);
    expect(rejection).toMatchObject({ items: [expect.any(String)], reason: "No drinks, please." });
    expect(repo.openPulls().at(-1)?.title).toMatch(/^Add 1 edge.*rum/);
    expect(scene.replies(thread).at(-1)).toContain(`review #${repo.openPulls().at(-1)?.number}`);
    await scene.expectSound();
  });
});
