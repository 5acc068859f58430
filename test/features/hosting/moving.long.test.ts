import { expect, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { runJob } from "../../kernel/reconciler/job.ts";
import { botComments } from "../../support/hosted-library.ts";
import { useScene } from "./scene.ts";

const scene = useScene();

async function attend(name: string): Promise<void> {
  const repo = scene.repo(name);
  scene.github.clock.advance(300);
  const job = {
    address: repo.address,
    token: repo.actionsToken(),
    env: { CARREL_HOME: folder() },
    sweep: true,
  };
  await runJob(job, scene.github.clock);
}

test("a library that moves to another repository keeps its conversations, and approves nothing by moving", async () => {
  const { ada, github } = scene;
  const cli = scene.terminal();
  await cli.json("github", "setup", "ada/first", "--app", "7");
  const first = scene.repo("first");
  first.settings.rulesets.length = 0;
  const bob = github.account("bob");
  first.grant(bob, "write");
  first.openIssue(ada, "Capitals", "What of Ouagadougou?");
  const { commit } = await first.push(bob, "main", { "notes.md": "Mine.\n" });
  await attend("first");

  expect((await cli.failure("github", "setup", "ada/second")).message).toMatch(
    /proposals`.*remote remove origin/,
  );
  await cli.json("proposals");
  cli.git("remote", "remove", "origin");
  expect((await cli.failure("github", "setup", "ada/second")).message).toContain(
    `/ratify ${commit.slice(0, 12)}`,
  );
  await cli.say(`/ratify ${commit} I have read it`);
  await cli.json("github", "setup", "ada/second");

  const { number } = scene.repo("second").openIssue(ada, "Rivers", "What of the Volta?");
  await attend("second");
  expect(botComments(scene.repo("second"), number)).toHaveLength(1);
  expect(await cli.json("search", "Ouagadougou", "--in", "transcript")).toMatchObject({
    hits: [{ name: "t1" }],
  });
  expect(await cli.json("check")).toMatchObject({ ok: true });
});
