import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Usage } from "../../../src/features/usage/usage.ts";
import type { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { consulting, FACT, QUESTION, stageFor } from "../../support/stage.ts";
import { CARREL, eventually, launch } from "../../surfaces/programs.ts";

const stage = stageFor();
const MODEL = "anthropic:claude-opus-5-6";
const CAPS = {
  money: [
    /$/,
    `money:\n  currency: USD\n  prices: { "${MODEL}": { input: 5, output: 25 } }\n  caps: { day: 0.30 }\n`,
  ],
  tokens: [/ {2}day: \d+/, "  day: 18000"],
} as const;

function capped(cli: Cli, [from, to]: readonly [RegExp, string]): Cli {
  cli.amend("carrel.yml", from, to);
  cli.env.CARREL_MODEL = MODEL;
  cli.time = new Date().toISOString();
  return cli;
}

/** Slow enough for the turns to overlap, and as long-winded as it is allowed to be, up to a point. */
async function wordy({ body }: Call): Promise<Reply> {
  await sleep(200);
  return { text: "Hello!", usage: { input: 500, output: Math.min(4000, Number(body.max_tokens)) } };
}

test.each(["money", "tokens"] as const)(
  "eight turns at once stay under a cap in %s, and use it",
  async (cap) => {
    const cli = capped(stage.open({ performer: wordy }), CAPS[cap]);
    const turns = Array.from({ length: 8 }, (_, n) =>
      launch([CARREL, "say", `Good morning ${n}`], cli.env, cli.dir),
    );
    const codes = await Promise.all(turns.map(({ exit }) => exit));
    const { total } = await cli.json<Usage>("usage");
    if (cap === "money") expect(total.cost).toBeLessThanOrEqual(0.3);
    else expect(total.input + total.output).toBeLessThanOrEqual(18_000);
    expect(codes.filter((code) => code === 0).length).toBeGreaterThanOrEqual(3);
    for (const { output } of turns.filter((_, n) => codes[n] !== 0))
      expect(output()).toContain("This would pass the");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  },
);

test.each([
  ["anthropic", "", 0.03 + 0.002 + 0.0625 + 0.002],
  ["openai", ", cache-write: 20", 0.03 + 0.002 + 0.1 + 0.002],
] as const)("what %s charges for writing to its cache is in the cost", async (provider, price, cost) => {
  const usage = { input: 10_000, cached: 2000, cacheWritten: 5000, output: 100 };
  const cli = stage.open({ performer: () => ({ text: "Hello!", usage }) }, provider);
  const prices = `{ "${provider}:m": { input: 10, cached: 1, output: 20${price} } }`;
  cli.amend("carrel.yml", /$/, `money:\n  currency: USD\n  prices: ${prices}\n`);
  await cli.json("say", "Good morning", "--model", `${provider}:m`);
  const { by } = await cli.json<Usage>("usage");
  expect(by.role.find(({ id }) => id === "performer")?.cost).toBeCloseTo(cost, 6);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("far from a cap, reserving adds no entry to a turn", async () => {
  const cli = stage.open();
  const before = cli.git("rev-parse", "record");
  await cli.say(QUESTION);
  expect(cli.git("rev-list", "--count", `${before}..record`)).toBe("3");
  expect(cli.events("budget.reserved")).toHaveLength(1);
});

test.each([
  ["SIGINT", "say", QUESTION],
  ["SIGHUP", "say", QUESTION],
  ["SIGINT", "verify", `${FACT}.`],
] as const)("a call that %s cuts off in `%s` is on the record, and in the usage", async (signal, ...args) => {
  const silent = () => new Promise(() => {});
  const cli = stage.open({ performer: silent, verifier: silent });
  const running = launch([CARREL, ...args], cli.env, cli.dir);
  await eventually(() => expect(stage.calls()).toHaveLength(1));
  running.child.kill(signal);
  expect(await running.exit).toBe(1);
  expect(running.output()).toContain("stopped");
  expect(cli.events("call.made")).toMatchObject([{ outcome: "failed" }]);
  expect((await cli.json<Usage>("usage")).total.input).toBeGreaterThan(100);
  expect(await cli.json("replay")).toMatchObject({ calls: 1, matched: 1 });
});

test("what a killed process had reserved does not hold up the next turn", async () => {
  const cli = capped(stage.open({ performer: () => new Promise(() => {}) }), CAPS.money);
  const running = launch([CARREL, "say", QUESTION], cli.env, cli.dir);
  await eventually(() => expect(stage.calls()).toHaveLength(1));
  running.child.kill("SIGKILL");
  await running.exit;
  stage.players = { performer: () => ({ text: "Hello!" }) };
  expect((await cli.say("/retry")).reply?.text).toBe("Hello!");
});

test("the calls of a killed process are counted, once, before the next is made", async () => {
  let round = 0;
  const asking = consulting("mulch", FACT);
  const cli = capped(
    stage.open({
      performer: async (call) =>
        round++ === 0
          ? { ...(await asking(call)), usage: { input: 700, output: 9000 } }
          : new Promise(() => {}),
    }),
    [/ {2}day: \d+/, "  day: 200000"],
  );
  const running = launch([CARREL, "say", QUESTION], cli.env, cli.dir);
  await eventually(() => expect(round).toBe(2));
  running.child.kill("SIGKILL");
  await running.exit;

  cli.amend("carrel.yml", / {2}day: \d+/, "  day: 9700");
  const made = stage.calls().length;
  stage.players = { performer: () => ({ text: "Hello!" }) };
  for (const _ of [1, 2])
    expect(JSON.stringify(await cli.run("say", "Good morning"))).toContain("This would pass the budget");
  expect(stage.calls()).toHaveLength(made);
  const calls = cli.events("call.made");
  expect(calls).toHaveLength(made);
  expect(calls.filter(({ role }) => role === "performer")).toMatchObject([
    { outcome: "tool-use", tokens: { input: 700, output: 9000 } },
    { outcome: "failed", tokens: { input: expect.toSatisfy((tokens) => tokens > 100) } },
  ]);
  expect(await cli.json("replay")).toMatchObject({ calls: made, matched: made });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});
