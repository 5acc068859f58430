import { expect, test } from "vitest";
import { cast, useScene } from "../../kernel/reconciler/scene.ts";
import { scriptOf, seatOf } from "../../support/sittings.ts";
import { sing } from "./chorus-script.ts";

const scene = useScene();

test("tending posts nothing on GitHub, and /grove is how one goes to look", async () => {
  const voices = scriptOf(() => sing);
  scene.models.script = (call) => (seatOf(call) ? voices(call) : cast(call));
  const thread = await scene.open("/grove plant Does caffeine delay sleep?");
  const shown = (): unknown[] =>
    scene.repo.issues.map(({ number, title, body, labels }) => [
      title,
      body,
      [...labels],
      scene.replies(number),
    ]);
  const before = shown();

  expect(await scene.say(thread, "/chorus tending")).toBe("");
  await scene.attend({ sweep: true });
  expect(shown()).toEqual(before);
  expect(await scene.events("finding.raised")).toEqual([]);
  expect(await scene.files("record", "grove")).toHaveLength(3);
  expect(await scene.say(thread, "/grove")).toContain("Wren on mulch");
  await scene.expectSound();
});
