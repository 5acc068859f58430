import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { REVIEWS_WORKFLOW, WORKFLOW } from "../../../src/kernel/library/action-files.ts";

test("a review starts only a job without keys, whose end starts the job that has them", () => {
  const textOf = (path: string): string => readFileSync(packagePath("library-skeleton", path), "utf8");
  const [keyed, relay] = [parse(textOf(WORKFLOW)), parse(textOf(REVIEWS_WORKFLOW))];
  expect(Object.keys(keyed.on).filter((event) => event.startsWith("pull_request"))).toEqual([
    "pull_request_target",
  ]);
  expect(keyed.on.workflow_run.workflows).toEqual([relay.name]);
  expect(Object.keys(relay.on)).toEqual(["pull_request_review"]);
  expect(relay.permissions).toEqual({});
  expect(JSON.stringify(relay.jobs)).not.toMatch(/secrets|permissions|uses/);
});

test("the local models are cached in the folder where the Action puts them, and only where they are asked for", () => {
  const { steps } = parse(readFileSync(packagePath("library-skeleton", WORKFLOW), "utf8")).jobs.attend;
  const [restore, attend, keep] = [
    "Restore the local models",
    "Attend the library",
    "Keep the local models",
  ].map((wanted) => steps.find(({ name }: { name: string }) => name === wanted));
  expect([restore.with.path, keep.with.path]).toEqual([attend.env.CARREL_MODELS, attend.env.CARREL_MODELS]);
  expect(attend.with["local-models"]).toContain("vars.CARREL_LOCAL_MODELS");
  expect(keep.if).toContain(`steps.${attend.id}.outputs.local-models == 'ready'`);
});
