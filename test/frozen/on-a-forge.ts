import { test } from "vitest";
import { amend, mergeNewest, newestPull } from "../kernel/proposals/pulls.ts";
import type { Scene } from "../kernel/reconciler/scene.ts";
import { Cli } from "../support/cli.ts";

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
