import { test } from "vitest";
import { amend, mergeNewest, newestPull } from "../kernel/proposals/pulls.ts";
import type { Scene } from "../kernel/reconciler/scene.ts";
import { Cli } from "../support/cli.ts";
import { beginReview, submitReview } from "../support/github/reviews.ts";

/** The second part of the library's life, on the fake GitHub. The scene's `ada` and `bob` have neutral names. */
export function onAForge(scene: Scene): void {
  let thread = 0;

  test("review", async () => {
    const { repo, ada: researcher } = scene;
    thread = await scene.open("Vertigo correlates chocolate.");
    const { number } = newestPull(scene);
    await scene.say(number, "/reason It is in the diary");
    repo.close(researcher, number);
    await scene.attend();
    repo.reopen(researcher, number);
    await scene.attend();
    await mergeNewest(scene);
  });

  test("a personal matter", async () => {
    const { github, ada: researcher, bob: colleague } = scene;
    await scene.say(thread, "/personal vertigo @colleague It is their own affair");
    await mergeNewest(scene);
    await scene.say(thread, "Vertigo disjoint chocolate.");
    await scene.say(thread, "/settle 1 stands Both were so", colleague);
    const cli = new Cli(await scene.hosted.clone(), {
      GITHUB_SERVER_URL: github.url,
      GH_TOKEN: researcher.token,
    });
    cli.time = new Date(github.clock.ms()).toISOString();
    await cli.json("map", "read", "--personal", "--reason", "To review them");
  });

  test("a review, on one of two pull requests", async () => {
    const { repo, ada: researcher, bob: colleague } = scene;
    const asked = await scene.open("Hail correlates dents.");
    const first = newestPull(scene);
    // GitHub refuses a second pull request unless the two arrive together, which this stands for.
    first.closedAt = first.updatedAt;
    const { number } = await repo.openPull(colleague, first.pull.branch, first.title, first.body);
    first.closedAt = null;
    await scene.attend();
    const [edge = ""] = await repo.git.lines([
      "diff",
      "--name-only",
      `main...${first.pull.branch}`,
      "--",
      "map",
    ]);
    const review = beginReview(repo, researcher, number, { [edge]: "/aside I saw it myself." });
    submitReview(repo, review, "APPROVED", "It is in the diary.");
    repo.close(researcher, asked);
    await scene.attend();
    await mergeNewest(scene);
  });

  test("words that nobody can be shown to have written", async () => {
    const { github, repo, ada: researcher } = scene;
    const leaver = github.account("leaver");
    repo.grant(leaver, "write");
    repo.comment(researcher, thread, "/aside The gate is shut.");
    github.clock.advance(5);
    repo.editComment(leaver, repo.comments.at(-1)?.id ?? 0, "/aside The gate is open.");
    leaver.deleted = true;
    await scene.attend();
  });

  test("a proposal that someone else changed", async () => {
    const { repo, ada: researcher, bob: colleague } = scene;
    await scene.open("Fog correlates mildew.");
    const { number, pull } = newestPull(scene);
    await repo.push(colleague, pull.branch, { "fog.md": "Slipped in.\n" });
    const { commit } = await repo.merge(researcher, number);
    await scene.attend();
    await scene.say(thread, `/ratify ${commit} I have read it`);
  });

  test("a reader", async () => {
    const visitor = scene.github.account("visitor");
    scene.repo.grant(visitor, "read");
    await scene.say(thread, "May I ask?", visitor);
  });

  test("an outage", async () => {
    scene.github.fail({ on: /^POST .*\/comments$/, how: "before", times: Infinity });
    await scene.say(thread, "/holdings").catch(() => undefined);
    scene.github.clearFaults();
    await scene.attend();
  });

  test("a foreign landing", async () => {
    const { repo, bob: colleague } = scene;
    const { commit } = await repo.push(colleague, "main", { "notes.md": "Unread.\n" });
    const activity = repo.activity.splice(0);
    await scene.attend();
    repo.activity.push(...activity);
    await scene.attend();
    await scene.say(thread, `/ratify ${commit} I have read it`);
  });

  test("the dashboard", () => scene.attend({ sweep: true }));

  test("the two-person rule", async () => {
    const { github, repo, ada: researcher } = scene;
    const second = github.account("second-reader");
    repo.grant(second, "admin");
    const commit = await amend(scene, "carrel.yml", (text) =>
      text.replace("two-person: false", "two-person: true"),
    );
    await scene.attend();
    await scene.say(thread, `/ratify ${commit} Agreed`, second);
    await repo.push(researcher, "words", { "prompts/scribe.terse.md": "Be brief.\n" });
    const { number, pull } = repo.pull(
      (await repo.openPull(researcher, "words", "Shorter", "It rambles.")).number,
    );
    await scene.say(number, `/approve ${pull.head} I have read it`, second);
    await mergeNewest(scene);
  });
}
