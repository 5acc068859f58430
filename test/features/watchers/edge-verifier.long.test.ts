import { expect, test } from "vitest";
import { UNREADABLE, UNREADABLE_GROUNDS } from "../../../src/base/core/unreadable.ts";
import { FACT, numbersOf, QUESTION, stageFor } from "../../support/stage.ts";

const stage = stageFor({ "straw.md": "# Straw\n\nStraw is cheap.\n" });

test.each([
  ["−", { verdict: "supported" }],
  [UNREADABLE, { verdict: "unsupported", grounds: UNREADABLE_GROUNDS }],
])("an edge that the model supports by a sentence with %s is judged %j", async (sign, judgement) => {
  const edge = {
    subject: "mulch",
    operator: "causes",
    object: "soil moisture",
    mechanism: "slower evaporation",
  };
  const cli = stage.open({
    scribe: (call) => ({ json: { edges: [{ ...edge, evidence: numbersOf(call, FACT) }] } }),
  });
  await cli.add({ "mulch.md": `# Mulch\n\n${FACT} down to ${sign}5 degrees.\n` }, "--merge");
  await cli.say(QUESTION);
  expect(stage.calls("edge-verifier")).toHaveLength(1);
  expect(cli.events("edge.judged")).toContainEqual(
    expect.objectContaining({ role: "verifier", ...judgement }),
  );
});
