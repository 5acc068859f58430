import { describe, expect, test } from "vitest";
import { HELD_UP } from "../../../src/kernel/proposals/display/held-up.ts";
import type { PullIssue } from "../../support/github/model.ts";
import { beginReview, submitReview } from "../../support/github/reviews.ts";
import { CARREL, launch } from "../../surfaces/programs.ts";
import { ALL_PASS, edgesIn, type Scene, useScene } from "../reconciler/scene.ts";
import { newestPull } from "./pulls.ts";

/** Whether a fresh clone has the edge on its map, and the bot's own index agrees. */
async function isOnMap(scene: Scene, subject: string, concept: string): Promise<boolean> {
  const clone = await scene.hosted.clone();
  const listed = await readMap(scene, clone);
  const told = await scene.say(1, `/map ${subject}`);
  expect(told.includes(concept)).toBe(listed.includes(concept));
  return listed.includes(concept);
}

async function readMap(scene: Scene, clone: string, how = ["list"]): Promise<string> {
  const run = launch([CARREL, "-C", clone, "map", ...how], { CARREL_HOME: await scene.hosted.folder() });
  await run.exit;
  return run.output();
}

function edgeAbout({ body }: PullIssue, concept: string): string {
  return new RegExp(`Edge (\\d+)\\W+${concept}`).exec(body)?.[1] ?? "";
}

/** Bob pushes a commit with all of Carrel's marks. */
async function imitateCarrel(
  { repo, bob }: Scene,
  { pull }: PullIssue,
  path: string,
  text: string,
): Promise<void> {
  const lines = [
    "commit refs/scratch/copy",
    "committer Carrel <carrel@localhost> 1 +0000",
    "data <<END\nPropose: More\n\nActor: Carrel\nEND",
    `from ${pull.head}`,
    `M 100644 inline ${path}`,
    `data <<END\n${text}END\n`,
  ];
  await repo.git.run(["fast-import", "--quiet", "--force"], { input: Buffer.from(lines.join("\n")) });
  await repo.forcePush(bob, pull.branch, "refs/scratch/copy");
}

describe("what she dropped before merging", () => {
  const scene = useScene();

  test("is never in force, though its file reaches main, until she asks for it again", async () => {
    const { repo, ada } = scene;
    const { thread, pull } = await scene.propose("Tea goes with biscuits. Milk goes with honey.");
    const edge = edgeAbout(pull, "milk");
    repo.comment(ada, pull.number, `/drop ${edge}`);
    await repo.merge(ada, pull.number, "squash");
    await scene.attend();

    expect(await scene.files("main", "map")).toHaveLength(2);
    expect([await isOnMap(scene, "tea", "biscuits"), await isOnMap(scene, "milk", "honey")]).toEqual([
      true,
      false,
    ]);
    expect(pull.body).toContain(`You dropped edge ${edge} before merging`);
    const clone = await scene.hosted.clone();
    for (const format of ["mermaid", "graphml", "json-ld"]) {
      const exported = await readMap(scene, clone, ["export", "--format", format]);
      expect([/biscuits/.test(exported), /milk|honey/i.test(exported)]).toEqual([true, false]);
    }
    await scene.expectSound();

    await scene.say(thread, `/reconsider ${edge}`);
    expect(scene.checksOn(newestPull(scene))).toEqual(ALL_PASS);
    expect(await isOnMap(scene, "milk", "honey")).toBe(false);
    await repo.merge(ada, newestPull(scene).number);
    await scene.attend();
    expect(await isOnMap(scene, "milk", "honey")).toBe(true);
  });

  test("stays out when she merges just as the drop is being pushed", async () => {
    const { repo, github, ada } = scene;
    const { pull } = await scene.propose("Gin goes with tonic. Rum goes with cola.");
    const race = github.fail({ on: /^PUSH .*proposal/, how: () => repo.merge(ada, pull.number) });
    await scene.say(pull.number, `/drop ${edgeAbout(pull, "rum")}`);
    await scene.attend();

    expect(race.struck).toBe(1);
    expect([await isOnMap(scene, "gin", "tonic"), await isOnMap(scene, "rum", "cola")]).toEqual([
      true,
      false,
    ]);
  });

  test("stays out when she said so in the conversation, and it was the only edge", async () => {
    const { repo, ada } = scene;
    const { thread, pull } = await scene.propose("Salt goes with pepper.");
    repo.comment(ada, thread, `/drop ${edgeAbout(pull, "salt")}`);
    await repo.merge(ada, pull.number, "rebase");
    await scene.attend();

    expect((await scene.events("proposal.merged")).at(-1)?.items).toEqual([]);
    expect(await isOnMap(scene, "salt", "pepper")).toBe(false);
  });

  test("stays out when she said so in a review, on its file or by its box, all just before merging", async () => {
    const { repo, github, ada } = scene;
    const { thread, pull } = await scene.propose(
      "Pen goes with ink. Cup goes with saucer. Hat goes with coat.",
    );
    await scene.say(thread, "Lock goes with key.");
    expect(edgesIn(pull)).toHaveLength(4);
    const [pen, cup = "", hat] = ["pen", "cup", "hat"].map((concept) => edgeAbout(pull, concept));
    const file = (await scene.files(pull.pull.head, "map")).find((path) =>
      path.includes(`/${cup.padStart(6, "0")}_`),
    );
    submitReview(
      repo,
      beginReview(repo, ada, pull.number, { [file ?? ""]: "/drop" }),
      "COMMENTED",
      `/drop ${pen}`,
    );
    repo.editIssue(ada, pull.number, { body: pull.body.replace(`[x] **Edge ${hat}:`, `[ ] **Edge ${hat}:`) });
    github.clock.advance(1);
    await repo.merge(ada, pull.number);
    await scene.attend();

    const map = await readMap(scene, await scene.hosted.clone());
    expect(map.match(/\b(ink|saucer|coat|key)\b/g)).toEqual(["key"]);
  });

  test("comes off the map when the forge shows the drop only after the merge", async () => {
    const { repo, ada } = scene;
    const { pull } = await scene.propose("Fish goes with chips.");
    const { comment } = repo.comment(ada, pull.number, `/drop ${edgeAbout(pull, "fish")}`);
    const late = repo.comments.splice(repo.comments.indexOf(repo.commentById(comment)), 1);
    await repo.merge(ada, pull.number);
    await scene.attend();
    repo.comments.push(...late);
    await scene.attend({ sweep: true });

    expect(scene.replies(pull.number).join()).toContain("Dropped edge");
    expect(await isOnMap(scene, "fish", "chips")).toBe(false);
  });

  test("a drop after the merge comes too late, even when both are taken in together", async () => {
    const { repo, github, ada } = scene;
    const { pull } = await scene.propose("Oil goes with vinegar.");
    await repo.merge(ada, pull.number);
    github.clock.advance(2);

    expect(await scene.say(pull.number, `/drop ${edgeAbout(pull, "oil")}`)).toContain("already decided");
    expect(await isOnMap(scene, "oil", "vinegar")).toBe(true);
    await scene.expectSound();
  });
});

describe("what a closing covers", () => {
  const scene = useScene();

  test("an edge that is being pushed as she closes carries over, in one pull request", async () => {
    const { repo, github, ada } = scene;
    const { thread, pull } = await scene.propose("Gin goes with tonic.");
    const { head } = pull.pull;
    github.fail({ on: /^PUSH .*proposal/, how: () => repo.close(ada, pull.number) });
    await scene.say(thread, "Rum goes with cola.");
    await Promise.all([scene.attend(), scene.attend({ cache: await scene.hosted.folder() })]);

    expect(await scene.events("proposal.rejected")).toMatchObject([{ head, items: [expect.any(String)] }]);
    expect(pull.body).not.toContain("Rum");
    expect(repo.pulls().map(edgesIn)).toEqual([["1"], ["2"]]);
  });

  test("her deleting the branch refuses nothing", async () => {
    const { pull } = newestPull(scene);
    await scene.repo.deleteBranch(scene.ada, pull.branch);
    await scene.attend();

    expect(await scene.events("proposal.rejected")).toHaveLength(1);
    expect(scene.repo.openPulls().map(edgesIn)).toEqual([["2"]]);
  });

  /** GitHub refuses a second pull request unless the two arrive together, which this stands for. */
  async function duplicate(first: PullIssue): Promise<PullIssue> {
    const { repo, bob } = scene;
    first.closedAt = first.updatedAt;
    const { number } = await repo.openPull(bob, first.pull.branch, first.title, first.body);
    first.closedAt = null;
    return repo.pull(number);
  }

  test("of two pull requests for one proposal, Carrel closes the older", async () => {
    const first = newestPull(scene);
    const second = await duplicate(first);
    await scene.attend();

    expect(scene.repo.openPulls()).toEqual([second]);
    expect(scene.replies(first.number).at(-1)).toContain(`Decide in #${second.number}`);
  });

  test("her closing a duplicate decides nothing, and the other still takes her decision", async () => {
    const { repo, github, ada } = scene;
    const first = newestPull(scene);
    repo.close(ada, (await duplicate(first)).number);
    await scene.attend();
    await scene.attend({ sweep: true });
    expect(await scene.events("proposal.rejected")).toHaveLength(1);
    expect(repo.openPulls()).toEqual([first]);

    repo.comment(ada, first.number, "/reason No drinks");
    repo.close(ada, first.number);
    github.clock.advance(3);
    await repo.deleteBranch(ada, first.pull.branch);
    await scene.attend();
    expect((await scene.events("proposal.rejected")).at(-1)).toMatchObject({ reason: "No drinks" });
    expect(repo.openPulls()).toEqual([]);
    await scene.expectSound();
  });
});

describe("a change on a proposal's branch", () => {
  const scene = useScene();
  const EXECUTE = "execute:\n  tidy:\n    run: [date]\n";

  async function proposeGrant(): Promise<{ pull: PullIssue; path: string; text: string }> {
    await scene.open("/grant performer write notes To keep drafts");
    const pull = newestPull(scene);
    const path = `grants/g${pull.pull.branch.split("/")[1]}.yml`;
    return { pull, path, text: (await scene.repo.read(pull.pull.branch, path)) ?? "" };
  }

  test("is named at the top, and fails governance until she approves that commit", async () => {
    const { repo, ada, bob } = scene;
    const { pull, path, text } = await proposeGrant();
    const { commit } = await repo.push(bob, pull.pull.branch, { [path]: text + EXECUTE });
    const line = `/approve ${commit.slice(0, 12)}`;
    await scene.attend();

    expect(pull.body).toMatch(/^\*\*bob changed this proposal[\s\S]*run `tidy`[\s\S]*\+execute:/m);
    expect(pull.body).toContain(line);
    expect(scene.checksOn(pull).governance).toBe("failure");
    await scene.say(pull.number, line, bob);
    expect(scene.checksOn(pull).governance).toBe("failure");

    expect(await scene.say(pull.number, line)).not.toContain("Another administrator");
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
    const again = await repo.push(bob, pull.pull.branch, { "notes.md": "More.\n" });
    await scene.attend();
    expect(scene.checksOn(pull).governance).toBe("failure");

    await scene.say(pull.number, `/approve ${again.commit}`);
    await repo.merge(ada, pull.number, "squash");
    await scene.attend();
    expect(await scene.events("proposal.merged")).toMatchObject([{ head: again.commit }]);
  });

  test("her own is described, and needs no approving", async () => {
    const { repo, ada } = scene;
    const { pull, path, text } = await proposeGrant();
    await repo.push(ada, pull.pull.branch, { [path]: text + EXECUTE });
    await scene.attend();
    expect(pull.body).toContain("ada changed this proposal");
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);

    await repo.merge(ada, pull.number);
    await scene.attend();
    expect(await scene.events("proposal.merged")).toHaveLength(2);
  });

  test("on edges, her approval outlasts the proposal's growth, and deleting the branch undoes a change", async () => {
    const { repo, ada, bob } = scene;
    const { thread, pull } = await scene.propose("Tea goes with biscuits.");
    const { commit } = await repo.push(bob, pull.pull.branch, { "plans.md": "```\n@ada\n" });
    await scene.say(1, `/approve ${commit}`);
    await scene.say(thread, "Milk goes with honey.");
    expect(edgesIn(pull)).toHaveLength(2);
    expect(pull.body).toContain("`plans.md` was added.");
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);

    await repo.deleteBranch(ada, pull.pull.branch);
    await scene.attend();
    expect(edgesIn(newestPull(scene))).toHaveLength(2);
    expect(newestPull(scene).body).not.toContain("plans.md");
  });

  test("a commit that copies all of Carrel's marks is undone, even among files that Carrel derives", async () => {
    const { pull } = await proposeGrant();
    const { branch } = pull.pull;
    await imitateCarrel(scene, pull, "registry/extra.yml", "name: extra\n");
    expect(await scene.files(branch, "registry")).toContain("registry/extra.yml");
    await scene.attend();

    expect(await scene.files(branch, "registry")).not.toContain("registry/extra.yml");
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
  });

  test.each(["merge", "squash", "rebase"] as const)(
    "merged unapproved by %s, under Carrel's own message, it is not in force until she ratifies it",
    async (method) => {
      const { repo, ada, bob } = scene;
      const { pull, path, text } = await proposeGrant();
      const merges = (await scene.events("proposal.merged")).length;
      const message = "Propose: Let the performer write\n\nActor: Carrel\nReason: none\n";
      await repo.push(bob, pull.pull.branch, { [path]: text + EXECUTE }, { message });
      const { commit } = await repo.merge(ada, pull.number, method);
      await scene.attend();

      const judged = (await scene.events("landing.judged")).at(-1);
      expect(judged).toMatchObject({ to: commit, verdict: "foreign", unwanted: "changed" });
      expect(await scene.events("proposal.merged")).toHaveLength(merges);
      expect(scene.alarms).toMatchObject([
        { body: expect.stringContaining(`/ratify ${commit.slice(0, 12)}`) },
      ]);
      const alarm = repo.issue(scene.alarms[0]?.number ?? 0);

      await scene.say(1, `/ratify ${commit} I have read it`);
      expect(scene.alarms).toEqual([]);
      expect(alarm).toMatchObject({ title: expect.stringMatching(/^Settled: /), closedAt: null });
      expect(await scene.events("proposal.merged")).toHaveLength(merges + 1);
    },
  );
});

describe("a proposal that main has moved past", () => {
  const scene = useScene();

  test("shows an imitation of Carrel's commit as its pusher's, at the top, through every rewriting", async () => {
    const { repo, ada, bob } = scene;
    const { pull } = await scene.propose("Tea goes with biscuits. Milk goes with honey.");
    const [node = ""] = await scene.files(pull.pull.head, "registry");
    await repo.push(ada, "main", { "notes.md": "Notes.\n" });
    await imitateCarrel(scene, pull, node, `${await repo.read(pull.pull.branch, node)}\n`);
    const expectNotice = (): void => {
      expect(pull.body.replace(/<!--.*?-->/gs, "").trim()).toMatch(/^\*\*bob changed this proposal/);
      expect(pull.title).toContain("(changed on its branch)");
    };
    await scene.attend();
    expectNotice();
    expect(scene.checksOn(pull).governance).toBe("failure");

    // While main is held up, only the alarm and the untick rewrite the description.
    const { commit } = await repo.push(bob, "main", { "notes.md": "His notes.\n" });
    await scene.attend();
    expect(pull.body).toContain(HELD_UP);
    expectNotice();
    repo.editIssue(bob, pull.number, { body: pull.body.replace("[x]", "[ ]") });
    await scene.attend();
    expect(pull.body).not.toContain("[ ]");
    expectNotice();

    await scene.say(1, `/ratify ${commit} I have read it`);
    repo.comment(ada, pull.number, "/drop 2");
    const merge = await repo.merge(ada, pull.number);
    await scene.attend();
    expect((await scene.events("landing.judged")).at(-1)).toMatchObject({ unwanted: "changed" });
    await scene.say(1, `/ratify ${merge.commit} I have read it`);
    expect(pull.body).toContain("You dropped edge 2 before merging");
    expectNotice();
  });

  test("needs no approving when Carrel's own files are only out of date", async () => {
    const { repo, ada } = scene;
    const first = await scene.propose("Gin goes with tonic.");
    const second = await scene.propose("Gin goes with lime.");
    for (const { pull } of [first, second]) await repo.merge(ada, pull.number);
    await scene.attend();

    expect(scene.alarms).toEqual([]);
    expect((await scene.events("proposal.merged")).slice(-2)).toMatchObject([
      { head: first.pull.pull.head },
      { head: second.pull.pull.head },
    ]);
  });
});
