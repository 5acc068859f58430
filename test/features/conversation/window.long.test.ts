import { describe, expect, test } from "vitest";
import { FACT, QUESTION, stageFor, USUAL } from "../../support/stage.ts";

const stage = stageFor();
const performer = () => ({ text: "Noted." });
const LONG = `${"The herons came back late this year. ".repeat(2800)}The last word is egret.`;

describe("the recent turns", () => {
  test("a long message is still there for the next turn", async () => {
    const cli = stage.open({ performer });
    await cli.say(LONG);
    const { notes } = await cli.say("Shorten it, please", "c1");
    expect(stage.calls("performer")[1]?.messages[0]?.text).toContain(LONG);
    expect(notes).toEqual([]);
  });

  test.each([
    ["compatible", /context-tokens: \d+/, "context-tokens: 40000", "compatible.context-tokens"],
    ["anthropic", /turn: \d+/, "turn: 60000", "budgets.turn"],
  ] as const)(
    "when one does not fit (%s), she and the model are told which",
    async (provider, from, to, remedy) => {
      const cli = stage.open({ performer }, provider);
      if (provider === "compatible") cli.env.CARREL_MODEL = "compatible:small";
      cli.amend("carrel.yml", from, to);
      await cli.say(LONG);
      await cli.say("It is for the parish newsletter.", "c1");
      const shown = await cli.text("say", "Shorten it, please", "--conversation", "c1");
      const { text } = stage.calls("performer")[2] ?? { text: "" };
      expect(text).toMatch(/Turn t1 stood here[\s\S]*parish newsletter/);
      expect(text).not.toContain(LONG);
      expect(shown).toContain("There was no room for t1");
      expect(shown).toContain(remedy);
    },
  );
});

describe("a model that declines", () => {
  test("is followed by the next in its list, which is said under the reply", async () => {
    const cli = stage.open({
      verifier: (call) => (call.model.includes("fable") ? { refuse: true } : USUAL.verifier(call)),
    });
    const shown = await cli.text("say", QUESTION);
    expect(shown).toMatch(/100%.*checked by claude-sonnet-5-6/);
    expect(shown).toContain(
      "The verifier's model, claude-fable-5-2, declined, so claude-sonnet-5-6 was asked",
    );
    expect(cli.events("call.made").filter(({ role }) => role === "verifier")).toMatchObject([
      { binding: "anthropic:claude-fable-5-2", outcome: "refused" },
      { binding: "anthropic:claude-sonnet-5-6", outcome: "complete" },
    ]);
    expect((await cli.run("verify", `${FACT}.`)).stderr).toContain("declined");
  });

  test("may be followed by another provider's, and a failure is not followed", async () => {
    const cli = stage.open({
      performer: (call) => (call.protocol === "anthropic" ? { refuse: true } : USUAL.performer(call)),
      verifier: () => ({ status: 400 }),
    });
    Object.assign(cli.env, stage.env("openai"));
    expect(await cli.text("say", QUESTION)).toMatch(/Not checked[\s\S]*gpt-6.2-sol · t2/);
    expect(stage.calls("verifier")).toHaveLength(1);
  });
});
