import { expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import {
  chamberFor,
  fieldsOf,
  fullMinutes,
  type Seats,
  seatOf,
  sittingFile,
} from "../../support/sittings.ts";

const chamber = chamberFor();
const MATTER = "Does mulch keep soil moist?";
const DISSENT = "One dry summer proves nothing.";

function turn(words: string, move = "other", rest: object = {}): Reply {
  return { json: { words, move, adds_new: true, domain: null, actions: [], ...rest } };
}

function turnOf(call: Call): number {
  return Number(/This is turn (\d+)/.exec(call.text)?.[1]);
}

function mayMove(call: Call, move: string): boolean {
  return new RegExp(`Moves open to you: .*${move}`).test(call.text);
}

/** The written result says that all agreed, whatever was said. */
function table(talk: Seats, distilled: object = {}): Seats {
  return (seat, call) => {
    if (seat === "The distiller") return { json: { memories: [], drifts: [], ...distilled } };
    if (!fieldsOf(call).includes("sections")) return talk(seat, call) ?? turn(`${seat} has a thought.`);
    const headings = [...call.text.split(" to write\n")[1].matchAll(/^- (.+?):/gm)];
    return { json: { sections: headings.map(([, heading]) => ({ heading, text: "All agreed." })) } };
  };
}

function speakers(): (string | null)[] {
  return chamber.calls().filter(turnOf).map(seatOf);
}

function expectCallsAsAnnounced(cli: Cli): void {
  const { announced, made } = JSON.parse(sittingFile(cli, "manifest.json")).calls;
  expect(made).toBeGreaterThanOrEqual(announced.least);
  expect(made).toBeLessThanOrEqual(announced.most);
}

test("a plan is analysed, disputed, cleared and committed to, and dissent survives a writer who omits it", async () => {
  const actions = [{ action: "Mulch half the bed", owner: "the researcher" }];
  const cli = chamber.open(
    table((seat, call) => {
      if (turnOf(call) === 1) return turn(DISSENT, "dispute", { domain: "truth" });
      if (seat === "Chora") return turn("It is thin, but the mechanism is sound [S1].", "analyse");
      if (mayMove(call, "clear")) return turn("Straw can be raked off.", "clear");
      return mayMove(call, "commit") ? turn("Try it small.", "commit", { actions }) : undefined;
    }),
  );
  const printed = await cli.text("say", `/roundtable planning seed=1 ${MATTER}`);
  expect(printed).toContain("It will make 4 to 14 calls");
  expectCallsAsAnnounced(cli);
  const plan = sittingFile(cli, "plan.md");
  expect(plan).toContain("> - Mulch half the bed (the researcher)");
  expect(plan).toMatch(/### Dissent[\s\S]*> One dry summer[\s\S]*Chora.*rules on turn 1[\s\S]*> All agreed/);

  const [ruling] = chamber.calls("Chora");
  expect(ruling.system).toMatch(/# Chora: identity[\s\S]*# Chora: soul[\s\S]*and hand it on\./);
  expect(ruling.text).toMatch(/One dry summer[\s\S]*Rule on it\.[\s\S]*towards Primus: neutral/);
  const { calls, matched } = await cli.json("replay");
  expect([matched, await cli.json("check")]).toEqual([calls, { ok: true, faults: [] }]);
});

test("a veto ends the talk at once, is copied by code, and binds nobody afterwards", async () => {
  const cli = chamber.open(table(() => turn("The gardeners could be named.", "veto")));
  const { reply } = await cli.say(`/roundtable risk-review ${MATTER}`);
  expect(speakers()).toEqual(["Subrosa"]);
  expect(reply.text).toMatch(/It binds no person[\s\S]*> The gardeners could be named[\s\S]*> All agreed/);
  expectCallsAsAnnounced(cli);

  chamber.seats = table(() => undefined);
  await cli.say(`/roundtable cross-exam ${MATTER}`, "c1");
  expect(speakers()).toHaveLength(1 + 10);
  expectCallsAsAnnounced(cli);
});

test("a move out of order and a long turn are sent back, and a stall brings in Thaum, who had no seat", async () => {
  const cli = chamber.open(
    table((seat, call) => {
      if (seat === "Thaum") return turn("Suppose the soil keeps the mulch moist.", "reframe");
      if (call.messages.length > 1 || turnOf(call) > 2) return turn("Quite.", "other", { adds_new: false });
      return seat === "Mux" ? turn("x".repeat(121)) : turn("Go.", "commit");
    }),
  );
  const { reply } = await cli.say("/roundtable watercooler with=praxis");
  expect(speakers().slice(0, 5)).toEqual(["Mux", "Mux", "Praxis", "Praxis", "Thaum"]);
  expect(chamber.calls("Mux")[1].text).toContain("It has 121 characters, and may have 120 at most.");
  expect(chamber.calls("Praxis")[1].text).toContain("Nothing can be committed to until");
  expect(reply.text).toMatch(/### The answer\n\n\*\*Mux.*\n\n> It depends/);
  expect(fullMinutes(cli)).toContain("The protocol called in Thaum.");
  expect(fullMinutes(cli)).not.toMatch(/xxx|Go\./);
});

test("a ruler who fails is shown as absent, and the dispute as open", async () => {
  const cli = chamber.open(
    table((seat, call) => {
      if (seat === "Primus") return { refuse: true };
      return turnOf(call) === 1 ? turn(DISSENT, "dispute", { domain: "direction" }) : undefined;
    }),
  );
  const { reply } = await cli.say(`/roundtable watercooler with=chora ${MATTER}`);
  expect(chamber.calls("Primus")).toHaveLength(1);
  expect(reply.text).toMatch(/Absent:\*\* Primus.*Mux\*\* disputes:\n\n> One dry summer/s);
  expect(fullMinutes(cli)).toMatch(/There was no ruling:\*\* Primus was absent[\s\S]*Primus.*\*\*absent/);
});

test("the next sitting has the last one's memories, voice and affinity, until she withholds it", async () => {
  const memories = [90, 90, 90, 90, 90, 54].map((sure, place) => ({
    ...{
      persona: "mux",
      type: "lesson",
      text: `Straw lesson ${place} [S1].`,
      tags: ["Dry soil", "dry-soil"],
    },
    ...{ confidence: sure / 100, turn: 1 },
  }));
  const drifts = [{ one: "mux", other: "chora", drift: -0.5 }];
  const cli = chamber.open(table(() => undefined, { memories, drifts }));
  const sit = async () => {
    chamber.server().calls.length = 0;
    const { reply } = await cli.say(`/roundtable watercooler seed=1 with=chora ${MATTER}`);
    chamber.seats = table(() => undefined);
    return { reply, mux: chamber.calls("Mux")[0].text, chora: chamber.calls("Chora")[0].text };
  };
  const first = await sit();
  const { speech } = cli.events("sitting.stepped").find(({ step }) => step === "turn 1") ?? {};
  expect(cli.events("memory.distilled")).toMatchObject(
    memories.map(() => ({ voice: "mux", tags: ["dry-soil"], pointer: expect.stringContaining(`${speech}`) })),
  );
  expect(cli.events("affinity.drifted")).toMatchObject([{ between: ["chora", "mux"], drift: -3 }]);

  const second = await sit();
  expect(second.mux.match(/Straw lesson .*/g)).toEqual([0, 1, 2, 3, 4].map((n) => `Straw lesson ${n}.`));
  expect(second.mux).toMatch(/You have been wrong[\s\S]*well founded/);
  expect(first.chora).toMatch(/towards Mux: (agreement|supportive)/);
  expect(second.chora).toContain("towards Mux: neutral");
  for (const asked of ["/voices", "/voices mux"])
    expect((await cli.say(asked)).reply.text).toContain(
      "**chora and mux**: 0.67, mostly neutral in tone. It began at 0.70, and was 0.67 after sitting 1.",
    );
  expect(second.chora).not.toContain("Straw lesson");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });

  await cli.say(`/withhold ${cli.events("sitting.closed")[0].result} It is private.`);
  const third = await sit();
  expect([third.mux, third.chora]).toEqual([first.mux, first.chora]);
});

test("a distiller that keeps too much is sent back, and one that fails costs only the memories", async () => {
  const memory = { persona: "mux", type: "insight", text: "Hm.", tags: [], confidence: 0.9, turn: 1 };
  const tries = [Array(7).fill(memory), [{ ...memory, text: "x".repeat(401) }], [{ ...memory, turn: 99 }]];
  const cli = chamber.open((seat) =>
    seat === "The distiller"
      ? { json: { memories: tries.shift(), drifts: [] } }
      : turn("No.", seat === "Subrosa" ? "veto" : "other"),
  );
  const { reply } = await cli.say("/roundtable watercooler with=subrosa");
  expect(cli.events("sitting.stepped").flatMap(({ returned }) => returned ?? [])).toEqual([
    "It has 7 memories, and may have 6 at most.",
    "A memory has 401 characters, and must have 1 to 400.",
    "Nobody spoke in a turn 99.",
  ]);
  expect(reply.text).toContain("Nothing will be remembered.");
  expect(cli.events("memory.distilled")).toEqual([]);
});

test("temperature goes only to a binding that accepts it", async () => {
  const seats = table((seat) => (seat === "Subrosa" ? turn("No.", "veto") : undefined));
  const cli = chamber.open(seats).copy(chamber.server().env("openai"));
  cli.amend("voices/mux/voice.yml", "sonnet", "openai:gpt-4.1");
  cli.amend("voices/subrosa/voice.yml", "sonnet", "openai:gpt-6.1-terra");
  await cli.say("/roundtable watercooler with=subrosa");
  expect(chamber.calls().map(({ body }) => body.temperature)).toEqual([
    0.95,
    undefined,
    undefined,
    undefined,
  ]);
});

test("a request that cannot be sat on is refused with the remedy, before any call", async () => {
  const cli = chamber.open(() => undefined);
  for (const [asked, why] of [
    ["debat Is it so?", "Begin with a format: standup, checkin"],
    ["debate with=max Is it so?", "has no persona `max`"],
    ["debate with=mux,mux Is it so?", "named twice"],
    ["standup with=mux", "seats 4 to 6"],
  ]) {
    expect(JSON.stringify(await cli.run("say", `/roundtable ${asked}`))).toContain(why);
  }
  expect(cli.events("sitting.opened")).toEqual([]);
});

test("a sitting that is suspended half-way goes on with the speakers that its seed would have drawn", async () => {
  const asked = `/roundtable checkin seed=3 ${MATTER}`;
  const seats = table(() => undefined);
  await chamber.open(seats).say(asked);
  const unbroken = speakers();

  const usage = { input: 1500, output: 2400 };
  const cli = chamber.open(async (seat, call) => ({ ...((await seats(seat, call)) as Reply), usage }));
  cli.amend("carrel.yml", /sitting: \d+/, "sitting: 12000");
  expect((await cli.failure("say", asked)).message).toContain("/reconvene 1");
  expect(speakers().length).toBeGreaterThan(0);
  expect(speakers().length).toBeLessThan(unbroken.length);
  cli.amend("carrel.yml", /sitting: \d+/, "sitting: 900000");
  await cli.say("/reconvene");
  expect(speakers()).toEqual(unbroken);
});
