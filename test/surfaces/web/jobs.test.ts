import { expect, test } from "vitest";
import { runtimeOn } from "../../../src/features.ts";
import { Jobs } from "../../../src/surfaces/web/jobs.ts";

test("a job that is asked for twice is done once, and other choices are not passed over in silence", async () => {
  const jobs = new Jobs<string, number>({
    folder: "",
    machine: runtimeOn({ env: {}, now: () => new Date() }),
  });
  let done = 0;
  const begin = (place: string): void =>
    jobs.begin("backup", place, async (_, progress) => {
      progress("Copying", 0.5);
      return ++done;
    });
  begin("here");
  begin("here");
  expect(() => begin("there")).toThrow("this was not begun");
  const told: unknown[] = [];
  await jobs.follow("backup", (...progress) => told.push(progress));
  expect(told).toEqual([["Starting"], ["Copying", 0.5]]);
  expect([done, jobs.resultOf("backup")]).toEqual([1, 1]);
});
