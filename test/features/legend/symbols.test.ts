import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { LegendTestResult } from "../../../src/features/legend/legend-test.ts";
import { Cli } from "../../support/cli.ts";
import { type Call, type ModelServer, type Reply, startModelServer } from "../../support/model-server.ts";
import { material } from "../../support/stage.ts";

/** A model that pays a token a byte, and takes ∅ for a Danish letter. */
function reader(call: Call): Reply {
  const symbol = /^tide (\S+) moon$/m.exec(material(call))?.[1];
  const line = material(call)
    .split("\n")
    .find((entry) => entry.startsWith(`${symbol} `));
  return {
    text: `\`${line?.replace("∅", "Ø") ?? "none"}\``,
    usage: { input: Buffer.byteLength(call.text), output: 3 },
  };
}

describe("carrel legend test", () => {
  let library: Cli;
  let server: ModelServer;
  const withKeys = (script: ModelServer["script"] = reader): Cli => {
    server.script = script;
    server.calls.length = 0;
    return library.fork({ ...server.env("anthropic"), ...server.env("openai"), ...server.env("compatible") });
  };
  beforeAll(async () => {
    [library, server] = await Promise.all([Cli.holding(), startModelServer(reader)]);
  });
  afterAll(() => server.close());

  test("measures every symbol for each provider, in as many calls as it said, all on the record", async () => {
    const cli = withKeys();
    const { stdout, stderr, code } = await cli.run("--json", "legend", "test");
    expect(stderr).toMatch(/^This makes 34 calls.*\nThe provider compatible is left out/);
    const { models } = JSON.parse(stdout) as { models: LegendTestResult[] };
    expect(models.map(({ model }) => model.split(":")[0])).toEqual(["anthropic", "openai"]);
    for (const { symbols } of models) {
      expect(symbols.map(({ tokens }) => tokens)).toEqual([3, ...Array(15).fill(4)]);
      expect(symbols.filter(({ correct }) => !correct).map(({ name }) => name)).toEqual(["disjoint"]);
    }
    expect([code, server.calls.length, cli.events("call.made").length]).toEqual([0, 34, 34]);
    expect(await cli.json("replay")).toEqual({ calls: 34, matched: 34, faults: [] });
    expect(await cli.run("check")).toMatchObject({ code: 0 });
  });

  test("tries candidates on the model that is named", async () => {
    const shown = await withKeys().text(
      "legend",
      "test",
      "--model",
      "compatible:small",
      "--symbol",
      "*",
      "--symbol",
      "∅",
    );
    expect(shown).toMatch(/candidate-a +2 {2}yes +\*\ndisjoint +4 {2}no +∅ {2}\(it answered: .*Ø disjoint/);
    expect(server.calls.map(({ model }) => model)).toEqual(Array(3).fill("small"));
  });

  test("gives no cost that the provider's counts do not show", async () => {
    const cli = withKeys((call) => ({ ...reader(call), usage: { input: 7, output: 1 } }));
    expect(await cli.text("legend", "test", "--symbol", "RT")).toMatch(/related +\? {2}yes/);
  });

  test("goes on to the next provider when one fails, and stops at the budget", async () => {
    const cli = withKeys((call) => (call.protocol === "anthropic" ? { status: 401 } : reader(call)));
    const failed = await cli.run("legend", "test", "--symbol", "⇒");
    expect(failed).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/stopped short[\s\S]*openai[\s\S]*yes/),
    });
    cli.amend("carrel.yml", "day: 6000000", "day: 1000");
    server.calls.length = 0;
    expect(await cli.run("legend", "test")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("budget"),
    });
    expect(server.calls).toEqual([]);
  });

  test("says what it needs, and calls nothing", async () => {
    expect((await library.failure("legend", "test")).message).toContain("ANTHROPIC_API_KEY");
    expect((await library.failure("legend", "test", "--model", "openai:x")).message).toContain(
      "OPENAI_API_KEY",
    );
    const cli = withKeys();
    for (const options of [
      ["--symbol", "a b"],
      ["--symbol", ""],
      ["--model", "offline"],
    ])
      expect((await cli.failure("legend", "test", ...options)).exit).toBe(2);
    expect(server.calls).toEqual([]);
  });
});
