import { describe, expect, test } from "vitest";
import { material, QUESTION, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const CONSULT = { name: "consult_research", input: { question: "zeolite" } };

describe("limits on a turn", () => {
  test("a turn stops at its cap of tokens, and no call may write past it", async () => {
    const cli = stage.open({ performer: () => ({ tool: CONSULT, usage: { input: 4000, output: 800 } }) });
    cli.amend("carrel.yml", /turn: \d+/, "turn: 10000");
    const failure = await cli.failure("say", QUESTION);

    expect(failure).toMatchObject({ exit: 1, code: "over-budget" });
    expect(failure.message).toContain("budgets.turn");
    expect(stage.calls()).toHaveLength(2);
    expect(stage.calls()[1]?.body.max_tokens).toBeLessThan(10_000 - 4800);
  });

  test.each(["person", "day"])("the %s cap holds across conversations until midnight UTC", async (cap) => {
    const cli = stage.open({ performer: () => ({ text: "Hello!", usage: { input: 9000, output: 900 } }) });
    cli.amend("carrel.yml", new RegExp(`  ${cap}: \\d+`), `  ${cap}: 10000`);
    expect(await cli.text("say", "Good morning")).toContain("The scribe could not do its work");
    expect((await cli.failure("say", "Good evening")).message).toContain(`budgets.${cap}`);
    expect((await cli.failure("verify", "Mulch keeps soil moist.")).code).toBe("over-budget");
    expect(stage.calls()).toHaveLength(1);

    cli.time = "2026-01-03T00:00:00Z";
    expect((await cli.say("/retry", "c2")).reply?.text).toBe("Hello!");
  });

  test("a performer gets eight tool rounds, and is told of the last", async () => {
    const failure = await stage.open({ performer: () => ({ tool: CONSULT }) }).failure("say", QUESTION);
    expect(stage.calls()).toHaveLength(9);
    expect(material(stage.calls()[8])).toContain("Answer now");
    expect(failure).toMatchObject({ exit: 1, message: expect.stringContaining("limit of 8 rounds") });
  });

  test("a broken tool call is answered, and the turn goes on", async () => {
    const tool = [
      { name: "consult_research", input: "{broken" },
      { name: "weather", input: {} },
    ];
    const cli = stage.open(
      { performer: ({ messages }) => (messages.length === 1 ? { tool } : { text: "Hello!" }) },
      "openai",
    );
    expect((await cli.say(QUESTION)).reply?.text).toBe("Hello!");
    expect(stage.calls("performer")[1]?.text).toContain("no such tool");
  });
});
