import { describe, expect, test } from "vitest";
import type { Call, Reply } from "../../support/model-server.ts";
import { consulting, FACT, material, numbersOf, QUESTION, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const TWO_CLAIMS = consulting("mulch", `${FACT} [S1]. Mulch doubles the yield of every crop.`);

describe("the verifier", () => {
  test.each([
    [70, true],
    [50, false],
  ])("shows the score with its base; at a threshold of %i, a comment is %s", async (threshold, comments) => {
    const cli = stage.open({ performer: TWO_CLAIMS });
    cli.amend("templates/default.yml", /^threshold: \d+/m, `threshold: ${threshold}\n# Set for this test.`);
    const shown = await cli.text("say", QUESTION);

    expect(shown).toContain("50% · 1 of 2 claims");
    expect(shown.includes("No passage says so.")).toBe(comments);
    expect(material(stage.calls("verifier")[0])).toContain(
      "Statement 2: Mulch doubles the yield of every crop.",
    );
    expect(stage.calls("verifier")[0]?.model).not.toBe(stage.calls("performer")[0]?.model);
  });

  test("gives no number, and costs nothing, with nothing to check against", async () => {
    const cli = stage.open({ performer: () => ({ text: "Jupiter has dozens of moons." }) });
    const shown = await cli.text("say", "Tell me about Jupiter.");
    expect(shown).toContain("nothing in the holdings to check this against");
    expect(shown).not.toContain("%");
    expect(stage.calls("verifier")).toEqual([]);
  });

  test("does not count a verdict that points at no sentence", async () => {
    const rulings = [{ statement: 1, evidence: [999], grounds: "", verdict: "supported" }];
    const cli = stage.open({ verifier: () => ({ json: { rulings } }) });
    expect(await cli.json("verify", `${FACT}.`)).toMatchObject({
      score: 0,
      claims: [{ verdict: "unsupported" }],
    });
  });

  test.each([[[]], [["--model", "offline"]]])(
    "confirms nothing by a sentence with an unreadable sign (%j)",
    async (options) => {
      const evidence = (call: Call): number[] => numbersOf(call, "serum");
      const cli = stage.open({
        verifier: (call) => ({
          json: { rulings: [{ statement: 1, evidence: evidence(call), grounds: "", verdict: "supported" }] },
        }),
      });
      await cli.add(
        { "serum.md": "# Storage\n\nThe serum was stored at \ufffd20 degrees until the assay.\n" },
        "--merge",
      );
      expect(
        await cli.json("verify", "The serum was stored at 20 degrees until the assay.", ...options),
      ).toMatchObject({
        score: 0,
        claims: [{ verdict: "unsupported", grounds: expect.stringContaining("could not be read") }],
      });
    },
  );

  test.each<[string, string, Reply]>([
    ["a refusal", "refused", { refuse: true }],
    ["a cut answer", "truncated", { truncated: '{"rulings": [' }],
    ["prose", "invalid", { text: "It all looks right to me: 100%." }],
    ["a claim left out", "invalid", { json: { rulings: [] } }],
  ])("records %s as %s, and never as a score", async (_, outcome, reply) => {
    const cli = stage.open({ verifier: () => reply });
    expect(await cli.say(QUESTION)).toMatchObject({ reply: { id: "t2" }, score: null });
    expect(cli.lastManifest("verifier").outcome).toBe(outcome);
    expect(await cli.failure("verify", `${FACT}.`)).toMatchObject({ exit: 1, code: "model-failed" });
  });

  test("checks a pasted claim with /verify, and no performer runs", async () => {
    const { reply } = await stage.open().say(`/verify ${FACT}.`);
    expect(reply?.text).toContain("1 of 1 claim");
    expect(stage.calls()).toEqual(stage.calls("verifier"));
  });

  test("neither scores nor learns from a reply that was cut off", async () => {
    const cli = stage.open({ performer: () => ({ truncated: `${FACT}. And then` }) });
    const shown = await cli.text("say", QUESTION);
    expect(shown).toContain("cut off");
    expect(stage.calls()).toHaveLength(1);
    expect(cli.lastManifest("performer").outcome).toBe("truncated");
  });
});
