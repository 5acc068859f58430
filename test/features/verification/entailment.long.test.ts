import { expect, test } from "vitest";
import type { Entailer } from "../../../src/base/local-models/models.ts";
import { numbersOf, stageFor } from "../../support/stage.ts";

const stage = stageFor({
  "beans.md": "# Beans\n\nSoil moisture was higher in plots with mulch than in bare plots.\n",
});
const CLAIM = "Mulch increased the moisture of garden soil.";
const SHA256 = "a".repeat(64);
const entailment: Entailer = {
  name: "scripted",
  sha256: SHA256,
  multilingual: false,
  judge: async (pairs) =>
    pairs.map(({ claim }) =>
      claim === CLAIM ? { entailed: 0.9, contradicted: 0.01 } : { entailed: 0.01, contradicted: 0.9 },
    ),
};

test("says which check each claim had, and why any had none", async () => {
  const cli = stage.open();
  const verify = (text: string): Promise<string> => cli.text("verify", text, "--model", "offline");
  cli.localModels = { entailment };
  expect(await verify(CLAIM)).toMatch(/100%.*1 claim checked by entailment with scripted/s);
  expect(cli.lastManifest("verifier").settings).toEqual({ models: { scripted: SHA256 } });
  expect(cli.events("call.made").at(-1)).toMatchObject({ models: ["scripted"] });
  expect(await verify(`${CLAIM} `.repeat(101))).toMatch(/\d claims not checked by entailment, as the limit/);
  expect(await verify("Der Mulch ist nicht gut für die soil moisture.")).toContain("reads only English");

  cli.localModels = { entailment: { ...entailment, judge: () => Promise.reject(new Error("No runtime.")) } };
  expect(await verify(CLAIM)).toMatch(/\b0%.*the model could not be run/s);
});

test("shows where it disagrees with a hosted verifier, whose score stands", async () => {
  const cli = stage.open({
    verifier: (call) => ({
      json: {
        rulings: [{ statement: 1, evidence: numbersOf(call, "Soil"), grounds: "", verdict: "contradicted" }],
      },
    }),
  });
  cli.localModels = { entailment };
  const report = await cli.text("verify", CLAIM);
  expect(report).toMatch(/\b0%.*disagrees\. By entailment, with scripted, this is supported/s);
  expect(report.match(/> Soil moisture/g)).toHaveLength(1);
  expect(cli.lastManifest("verifier")).toMatchObject({
    binding: "offline",
    settings: { models: { scripted: SHA256 } },
  });
  expect(await cli.text("verify", "Mulch reduced the moisture of the soil.")).not.toContain("disagrees");
});
