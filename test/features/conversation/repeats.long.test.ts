import { expect, test } from "vitest";
import { QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();

test("a changing command that is sent twice succeeds twice, and acts once", async () => {
  const cli = stage.open({
    scribe: scribing("mulch|correlates|moisture", "straw|correlates|slugs", "clay|correlates|frost"),
  });
  await cli.say(QUESTION);
  const acts = () =>
    cli
      .git("show", "--format=", "record~2..record", "--", "log")
      .match(/(?<="type": ")(?!turn\.(recorded|claimed))[a-z]+\.[a-z]+/g) ?? [];
  const twice = async (...lines: string[]) => {
    for (const line of lines) {
      await cli.say(line, "c1");
      expect([line, acts()]).not.toEqual([line, []]);
      await cli.say(line, "c1");
      expect([line, acts()]).toEqual([line, []]);
    }
  };
  await twice("/drop 3", "/reconsider 3", "/amend 3 related", "/renumber 2 after 1");
  await Promise.all([cli.json("merge", "2"), cli.json("merge", "2")]);
  expect(cli.git("log", "--format=%s", "main").match(/^Merge proposal 2/gm)).toHaveLength(1);
  await twice(
    "/retract 1 a slip",
    "/same-node straw mulch",
    "/node mulch alias litter",
    "/share 1 it is harmless",
    "/correct mulch.md year 1999 misprinted",
    "/tag soil mulch.md",
    "/score t2 40 too sure",
    "/only mulch.md",
    "/template frugal to save",
    "/grant performer write notes for 2 days to take notes",
    "/grove plant Why do slugs like straw?",
    "/pause",
    "/withhold t1 private",
  );
});

test("of a merge and a rejection at once, the one that comes second is told what happened", async () => {
  const cli = stage.open({ scribe: scribing("mulch|correlates|moisture") });
  await cli.say(QUESTION);
  const runs = await Promise.all([cli.run("merge", "2"), cli.run("reject", "2", "--reason", "no")]);
  expect(runs.map(({ code }) => code).sort()).toEqual([0, 2]);
  expect(runs.map(({ stderr }) => stderr).join()).toMatch(/was already (merged|rejected), on 2026-01-02/);
});
