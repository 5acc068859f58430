import { expect, test } from "vitest";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import { benchFor } from "../../support/workbench.ts";

const scene = useScene();

test("on a clone, the workbench reads and adds to the home's record, and leaves decisions to the forge", async () => {
  const { pull } = await scene.propose("Tea goes with biscuits.");
  await scene.attend();
  const bench = await benchFor(new Cli(await scene.hosted.clone()));
  try {
    expect(await bench.page("/c/c1")).toContain("Tea goes with biscuits.");
    expect(await (await bench.post("/c/c1/name", { name: "Tea" })).text()).toContain("from its issue");
    const page = await bench.page("/proposals/2");
    expect(page).toMatch(/>Open the pull request</);
    expect(page).not.toMatch(/Merge<|Drop edge/);
    await bench.post("/proposals/2", { decision: "merge", reason: "", seen: "0" });
    expect(pull.closedAt).toBeFalsy();
    await bench.post("/say", { text: "Does caffeine delay sleep?" });
    expect((await scene.events("turn.recorded")).at(-1)).toMatchObject({ conversation: "c2", kind: "reply" });
  } finally {
    await bench.close();
  }
});
