import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { botComments } from "../support/hosted-library.ts";
import { Ground } from "./ground.ts";
import { play } from "./play.ts";
import { oneTurn, type Step } from "./schedule.ts";
import { scheduleOf } from "./seeds.ts";

let ground: Ground;
beforeAll(async () => {
  ground = await Ground.open();
});
afterAll(() => ground.close());

describe("the fault simulation", () => {
  test("a seed always gives the same schedule, and another seed another", () => {
    expect(scheduleOf(7)).toEqual(scheduleOf(7));
    expect(scheduleOf(7).steps).not.toEqual(scheduleOf(8).steps);
  });

  test("its checker notices a reply that is doubled, and one that is lost", async () => {
    const steps: Step[] = [
      { do: "open", text: "Good morning." },
      { do: "comment", pick: 0, text: "Good day." },
      { do: "run", worker: "first", mishaps: [] },
    ];
    const { breaches } = await play(
      ground,
      { name: "planted", start: "founded", steps, finisher: "first" },
      () => {
        const { repo, hosted } = ground;
        const [, first, second] = repo.comments;
        repo.comment(hosted.github.actions.bot, 1, first?.body ?? "");
        repo.deleteComment(hosted.ada, second?.id ?? 0);
      },
    );

    expect(breaches).toEqual([
      "Comments that show t3: 2, and not 1.",
      "Comments that show t4: 0, and not 1.",
      "A run with nothing to do did not rest.",
    ]);
    expect(botComments(ground.repo, 1)[1]).toContain("post a reply twice");
  });

  test("a worker that stalls as it posts, and is taken over, leaves one copy of the reply", async () => {
    const meanwhile: Step[] = [{ do: "wait" }, { do: "run", worker: "second", mishaps: [] }];
    const { breaches } = await play(ground, oneTurn("stalled", [{ write: 4, meanwhile }]));

    expect(breaches).toEqual([]);
    expect(botComments(ground.repo, 1)).toEqual([
      expect.stringMatching(/You are welcome.*review #2/s),
      expect.stringContaining("post a reply twice"),
    ]);
  });

  test("a table that is taken over in its last row has that row once", async () => {
    const meanwhile: Step[] = [{ do: "wait" }, { do: "run", worker: "second", mishaps: [] }];
    const steps: Step[] = [
      { do: "table", pick: 0, text: "/tabulate Dose 1? --works adenosine-and-sleep-pressure.md --yes" },
      { do: "run", worker: "first", mishaps: [{ call: 1, of: "extractor", pick: 0, meanwhile }] },
    ];
    const { breaches, tally } = await play(ground, {
      name: "overtaken",
      start: "begun",
      steps,
      finisher: "first",
    });

    expect([breaches, tally["model: held up"]]).toEqual([[], 1]);
  });
});
