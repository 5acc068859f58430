import { describe, expect, test } from "vitest";
import { ALL_PASS, useScene } from "../../kernel/reconciler/scene.ts";
import type { PullIssue } from "../../support/github/model.ts";

describe("a migration on a forge", () => {
  const scene = useScene();
  const lastPull = (): PullIssue =>
    scene.repo.pull(scene.repo.issues.findLast((issue) => issue.pull)?.number ?? 0);
  const merge = async (pull: PullIssue): Promise<void> => {
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
    await scene.repo.merge(scene.ada, pull.number, "squash");
    await scene.attend();
  };

  test("only an administrator begins it, and each step is a pull request that passes its checks", async () => {
    const { thread, pull } = await scene.propose("Tea goes with biscuits.");
    await merge(pull);
    expect(await scene.say(thread, "/migrate json 1 to try it", scene.bob)).toMatch(/administrator/);
    expect(await scene.events("migration.proposed")).toEqual([]);

    expect(await scene.say(thread, "/migrate json 1 to try it")).toContain(
      "came through render/json the same",
    );
    await merge(lastPull());
    expect(await scene.say(thread, "/migrate json")).toContain("The next step is to seal");
    await merge(lastPull());
    expect(await scene.say(thread, "/migrate")).toContain("is read from render/json");
    await scene.expectSound();
  }, 120_000);
});
