import { describe, expect, test } from "vitest";
import { amend } from "../../kernel/proposals/pulls.ts";
import { edgesIn, useScene } from "../../kernel/reconciler/scene.ts";
import type { PullIssue } from "../../support/github/model.ts";
import { beginReview, editReview, submitReview } from "../../support/github/reviews.ts";

describe("reviews", () => {
  const scene = useScene();
  let pull: PullIssue;
  const fileOf = async (edge: number): Promise<string> =>
    (await scene.files(pull.pull.head, "map")).find((path) => path.includes(`/00000${edge}_`)) ?? "";

  test("are not words while pending, and once submitted a bare /drop drops the edge whose file it is on", async () => {
    const { repo, github, ada } = scene;
    ({ pull } = await scene.propose("Tea goes with biscuits. Milk goes with honey. Salt goes with pepper."));
    const review = beginReview(repo, ada, pull.number, { [await fileOf(2)]: "/drop too sweet" });
    await scene.say(pull.number, "I am reading it.");
    expect(await scene.events("items.dropped")).toEqual([]);

    const said = github.clock.now();
    submitReview(repo, review, "CHANGES_REQUESTED", "/drop 1");
    await scene.attend();
    await scene.attend({ sweep: true });
    expect(scene.replies(pull.number)).toEqual([
      expect.stringMatching(/Dropped edge 2\.[\s\S]*Edge 2: .*milk/),
      expect.stringMatching(/Dropped edge 1\.[\s\S]*Edge 1: .*tea/),
    ]);
    expect(edgesIn(pull)).toEqual(["3"]);
    expect(await scene.events("items.dropped")).toMatchObject([{ reason: "too sweet" }, {}]);
    expect(await scene.events("turn.recorded")).toContainEqual(
      expect.objectContaining({ alias: `line:${review.lines[0]?.id}`, said, edge: expect.any(String) }),
    );
    expect(review.lines[0]?.reactions).toHaveLength(1);
  });

  test.each(["This edge is wrong", ""])(
    "that request changes with %j are told what to type",
    async (words) => {
      const before = scene.replies(pull.number).length;
      submitReview(scene.repo, beginReview(scene.repo, scene.ada, pull.number), "CHANGES_REQUESTED", words);
      await scene.attend();
      await scene.attend({ sweep: true });
      expect(scene.replies(pull.number).slice(before)).toEqual([
        expect.stringMatching(/`\/drop 3 WHY`[\s\S]*Edge 3: .*salt/),
      ]);
    },
  );

  test("carry no authority once a collaborator has edited them, and are withdrawn when deleted", async () => {
    const { repo, ada, bob } = scene;
    const review = beginReview(repo, ada, pull.number, { [await fileOf(3)]: "Good" });
    submitReview(repo, review, "COMMENTED", "All good");
    for (const post of [review, ...review.lines]) editReview(repo, bob, post, "/drop 3");
    await scene.attend();
    expect(await scene.events("items.dropped")).toHaveLength(2);
    expect(scene.replies(pull.number).at(-1)).toContain("bob last edited");

    review.lines.pop();
    await scene.attend({ sweep: true });
    expect(await scene.events("turn.withdrawn")).toHaveLength(1);
  });

  test("are read before the merge that follows, whose reason is her approval and not her last comment", async () => {
    const { repo, ada } = scene;
    submitReview(repo, beginReview(repo, ada, pull.number), "APPROVED", "Both belong in chapter one.");
    repo.comment(ada, pull.number, "Off to lunch.");
    await repo.merge(ada, pull.number);
    await scene.attend();
    expect(await scene.events("proposal.merged")).toMatchObject([{ reason: "Both belong in chapter one." }]);
    await scene.expectSound();
  });
});

describe("words that someone else edited", () => {
  const scene = useScene();

  test("within the same second are not her command, nor her reason", async () => {
    const { repo, ada, bob } = scene;
    const { pull } = await scene.propose("Tea goes with biscuits.");
    for (const forged of ["/drop 1", "/reason Bob knows best"])
      repo.editComment(bob, repo.comment(ada, pull.number, "Looks good").comment, forged);
    await scene.attend();
    expect(scene.replies(pull.number)).toEqual(Array(2).fill(expect.stringContaining("does not count")));
    await repo.merge(ada, pull.number);
    await scene.attend();
    expect(await scene.events("items.dropped")).toEqual([]);
    expect(await scene.events("proposal.merged")).toMatchObject([{ reasonFrom: "proposal" }]);
  });

  test("are the editor's, as evidence and as a request", async () => {
    const { repo, ada, bob } = scene;
    const { comment } = repo.comment(ada, 1, "Thank you.");
    await scene.attend();
    repo.editComment(bob, comment, "Gin goes with tonic.");
    const { number } = repo.openIssue(ada, "A question", "Hello");
    repo.editIssue(bob, number, { body: "/grant performer write notes for notes" });
    const titled = repo.openIssue(ada, "Hello").number;
    repo.editIssue(bob, titled, { title: "/help" });
    await scene.attend();

    const turns = await scene.events("turn.recorded");
    for (const alias of [`comment:${comment}`, `thread:${number}`, `thread:${titled}`])
      expect(turns.findLast((turn) => turn.alias === alias)).toMatchObject({ actor: { name: "bob" } });
    expect(
      repo
        .openPulls()
        .map(({ body }) => body)
        .join(),
    ).not.toMatch(/\bada\b(?!\/)/);
  });

  test("by nobody whom the forge can name are not evidence and request nothing, and she is told", async () => {
    const { repo, github, ada } = scene;
    const cy = github.account("cy");
    repo.grant(cy, "write");
    const before = repo.pulls().length;
    const threads = ["Rum goes with cola.", "/grant performer write other for more"].map((body) => {
      const { number } = repo.openIssue(ada, "A question", "Hello");
      repo.editIssue(cy, number, { body });
      return number;
    });
    cy.deleted = true;
    await scene.attend();
    expect(repo.pulls()).toHaveLength(before);
    for (const thread of threads) expect(scene.replies(thread).join()).toContain("cannot show who");
  });

  test("are looked for with one query a turn, even in a question", async () => {
    const { repo, github, ada, bob } = scene;
    const before = github.queries.length;
    const { comment } = repo.comment(ada, 1, "Thank you.");
    repo.editComment(bob, comment, "What goes with tea?");
    await scene.attend();
    expect(github.queries).toHaveLength(before + 1);
    const turn = (await scene.events("turn.recorded")).find(({ alias }) => alias === `comment:${comment}`);
    expect(turn).toMatchObject({ actor: { name: "bob" } });
  });
});

describe("on a pull request", () => {
  const scene = useScene();

  test("a command reaches no other pull request's edges", async () => {
    await scene.propose("Tea goes with biscuits. Milk goes with honey.");
    const { pull } = await scene.propose("Salt goes with pepper.");
    for (const command of [
      "/drop 2",
      "/drop 2-3",
      "/keep 1",
      "/amend 2 causes",
      "/renumber 2 after 3",
      "/retract 2 wrong",
      "/supersede 1 with 2 better",
    ])
      expect(await scene.say(pull.number, command)).toMatch(/does not hold edges? [12].*It holds edge 3\./s);
    expect(await scene.say(pull.number, "/supersede 1 with 3 better")).toContain("edge 1 is not in force");
    expect(await scene.events("items.dropped")).toEqual([]);
  });

  test("a question is no reason for a closing, and a /reason ends where the next command begins", async () => {
    const { repo, ada } = scene;
    const [first = 0, second = 0] = repo.openPulls().map(({ number }) => number);
    repo.comment(ada, second, "Is this from Drake?");
    repo.close(ada, second);
    expect(await scene.say(first, "Right.\n/reason It is sound\n/keep 1")).toMatch(/Edge 2: .*milk/);
    await repo.merge(ada, first);
    await scene.attend();
    expect(await scene.events("proposal.rejected")).toMatchObject([{ reasonFrom: "proposal" }]);
    expect(await scene.events("proposal.merged")).toMatchObject([{ reason: "It is sound" }]);
  });
});

describe("with one administrator", () => {
  const scene = useScene();
  const switchOn = (text: string): string => text.replace("two-person: false", "two-person: true");

  test("the two-person rule is refused, in the check and in the alarm, until she takes it back", async () => {
    const { repo, ada } = scene;
    const settings = (await repo.read("main", "carrel.yml")) ?? "";
    await repo.push(ada, "two", { "carrel.yml": switchOn(settings) });
    const { number } = await repo.openPull(ada, "two", "Two people", "To be safe.");
    await scene.attend();
    expect(scene.replies(number).join()).toContain("cannot be switched on");

    const commit = await amend(scene, "carrel.yml", switchOn);
    await scene.attend();
    const [{ number: alarm = 0, body = "" } = {}] = scene.alarms;
    expect(body).toContain("cannot be switched on");
    expect(body).not.toContain("another administrator");
    expect(await scene.say(alarm, `/ratify ${commit} mine`)).toContain("cannot be switched on");
    await scene.say(alarm, `/ratify ${await amend(scene, "carrel.yml", () => settings)} undone`);
    expect(scene.alarms).toEqual([]);
  });
});
