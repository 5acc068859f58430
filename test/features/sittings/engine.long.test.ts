import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { chance } from "../../../src/features/sittings/engine/sitting.ts";
import { chamberFor, seatOf } from "../../support/sittings.ts";
import { claiming, councillors, DISSENT, THREE } from "./council-script.ts";

const chamber = chamberFor();
const seatsCalled = () => chamber.calls().map(seatOf).sort();

test.each(["SIGKILL", "SIGINT"] as const)(
  "after %s a sitting waits for /reconvene, and repeats no finished call",
  async (signal) => {
    const cli = chamber.open((seat, call) =>
      seat === "user" ? new Promise(() => {}) : councillors(seat, call),
    );
    const child = spawn(process.execPath, [packagePath("bin", "carrel.js"), "say", THREE], {
      cwd: cli.dir,
      env: { ...process.env, ...cli.env },
    });
    const complaint = text(child.stderr);
    while (child.exitCode === null && cli.events("sitting.stepped").filter(({ speech }) => speech).length < 2)
      await sleep(100);
    child.kill(signal);
    await once(child, "exit");
    expect((await complaint).includes("/reconvene 1")).toBe(signal === "SIGINT");

    chamber.seats = councillors;
    cli.time = new Date().toISOString();
    expect((await cli.say("/sittings")).reply.text).toMatch(/: stopped\..*`\/reconvene 1` goes on/);
    await cli.run("maintain");
    expect(seatsCalled()).toEqual(["sceptic", "theory", "user"]);
    await cli.say("/reconvene");
    expect(seatsCalled()).toEqual(["The synthesiser", "sceptic", "theory", "user", "user"]);
    expect(cli.events("sitting.closed")).toMatchObject([{ outcome: "complete" }]);
    const { calls, matched } = await cli.json("replay");
    expect(matched).toBe(calls);
  },
);

test("/adjourn is heard between calls, and what was said is written up unchecked", async () => {
  const cli = chamber.open(async (seat, call) => {
    if (seat === "sceptic") await cli.say("/adjourn I have heard enough");
    return councillors(seat, call);
  });
  const { reply, score } = await cli.say(THREE);
  expect(seatsCalled()).toEqual(["sceptic", "theory", "user"]);
  expect(reply.text).toMatch(new RegExp(`Adjourned[^]*${DISSENT}`));
  expect([score, chamber.server().calls.length]).toEqual([null, 3]);
  expect(await cli.text("say", "/sittings")).toContain("adjourned. 3 calls");
});

test("a seat that it cannot do without suspends it, and /reconvene calls only that seat again", async () => {
  const cli = chamber.open((seat, call) =>
    seat === "The synthesiser" ? { refuse: true } : councillors(seat, call),
  );
  expect(await cli.failure("say", THREE)).toMatchObject({
    exit: 1,
    message: expect.stringContaining("/reconvene 1"),
  });
  chamber.seats = claiming;
  expect(await cli.say("/reconvene")).toMatchObject({
    conversation: "c1",
    sitting: 1,
    score: expect.any(Number),
  });
  expect(seatsCalled()).toEqual(["The synthesiser", "The synthesiser", "sceptic", "theory", "user"]);
});

test("a sitting has its own budget, which seats that speak together cannot overspend", async () => {
  const usage = { input: 1500, output: 2400 };
  const cli = chamber.open((seat, call) => ({ ...councillors(seat, call), usage }));
  cli.amend("carrel.yml", /sitting: \d+/, "sitting: 9000");
  expect((await cli.failure("say", THREE)).message).toContain("9,000 tokens for one sitting");
  expect(chamber.calls()).toHaveLength(2);
  expect((await cli.say("/adjourn")).reply.text).toContain("Adjourned");
});

test("with no topic it sits on her last message, and withholding its result withholds its speeches", async () => {
  const cli = chamber.open(councillors);
  await cli.say("Is straw the best mulch?");
  const { reply } = await cli.say("/council lenses=theory,sceptic,user", "c1");
  expect(chamber.calls("user")[0].text).toMatch(/in the researcher's words\s+Is straw the best mulch\?/);
  await cli.say(`/withhold ${reply.id} private`, "c1");
  // Three notes, the synthesis, the result and its minutes.
  expect(cli.events("turn.withdrawn")).toHaveLength(6);
});

test("when every seat declines the sitting is suspended, and all are called again", async () => {
  const cli = chamber.open(() => ({ refuse: true }));
  expect((await cli.failure("say", THREE)).message).toContain("No seat gave an answer");
  chamber.seats = councillors;
  expect((await cli.say("/reconvene")).reply.text).not.toContain("absent");
});

test("a suspended sitting whose speech is withheld makes no more calls", async () => {
  const cli = chamber.open((seat, call) =>
    seat === "The synthesiser" ? { refuse: true } : councillors(seat, call),
  );
  await cli.failure("say", THREE);
  await cli.say("/withhold t3 private");
  expect((await cli.say("/reconvene")).reply.text).toContain("closed with no result");
  expect(chamber.calls()).toHaveLength(4);
});

test("a capitalised word that begins her question is no mode", async () => {
  const cli = chamber.open(councillors);
  await cli.say("/council lenses=theory,sceptic,user Decision theory: is it of use?");
  expect(cli.events("sitting.opened")).toMatchObject([{ mode: "exploratory" }]);
  expect(chamber.calls("user")[0].text).toContain("Decision theory: is it of use?");
});

test("chance follows from the seed and the purpose alone", () => {
  const draws = (seed: string, purpose: string) => Array.from({ length: 3 }, chance(seed, purpose));
  expect(draws("a", "order")).toEqual(draws("a", "order"));
  expect(new Set([...draws("a", "order"), ...draws("b", "order"), ...draws("a", "tone")]).size).toBe(9);
});
