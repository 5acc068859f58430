import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { CLAIM_MS } from "../../../src/kernel/reconciler/claims.ts";
import type { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import {
  chamberFor,
  fieldsOf,
  fullMinutes,
  isRemembering,
  type Seats,
  seatOf,
  sittingFile,
} from "../../support/sittings.ts";
import { FACT, numbersOf } from "../../support/stage.ts";

const chamber = chamberFor();

const QUESTION = "Does mulch keep soil moist?";
const SHORT = `/colloquy rounds=1 ${QUESTION}`;
const TALLY = `Yes. Straw is cheapest.\n\n${"1. Weigh the soil each week.\n".repeat(10)}`.trim();
const STRONGEST = "The bed is a part of a slope.";
const CHORUS = `${STRONGEST} ${"Water that the straw holds back from the sun has still to come from somewhere, and where it comes from is a matter of what lies uphill of you. ".repeat(2).trim()}`;

type Parts = { tally?: string; chorus?: string; stance?: string };

function minds({ tally = TALLY, chorus = CHORUS, stance = "differs" }: Parts = {}): Seats {
  return (seat, call): Reply | undefined => {
    if (isRemembering(call)) return undefined;
    if (seat === "The Interlocutor") {
      const sentences = [...numbersOf(call, "Straw is cheapest"), ...numbersOf(call, STRONGEST)];
      const met = sentences.length > 1 ? [{ where: "Both speak of the bed.", agreed: true, sentences }] : [];
      return { json: { met, passed: [], missed: ["Neither asks about rain."], recommendation: "Buy bark." } };
    }
    if (call.text.includes("said in your name"))
      return { json: { stance: "speaks", words: "I think no such thing." } };
    if (!fieldsOf(call).includes("strongest"))
      return { json: { stance: "speaks", words: seat === "Tally" ? tally : chorus } };
    const strongest = numbersOf(call, seat === "Tally" ? STRONGEST : "Straw is cheapest");
    const words = stance === "nothing to add" ? "" : `So ${seat} replies.`;
    return { json: { strongest: strongest.length > 0 ? strongest : [1], stance, words } };
  };
}

const seatsCalled = (): (string | null)[] => chamber.calls().map(seatOf);
const isReport = (call: Call): boolean => seatOf(call) === "The Interlocutor";

function findings(cli: Cli, kind: string): string[] {
  return cli.events("finding.raised").flatMap((found) => (found.kind === kind ? String(found.message) : []));
}

function callsAtSeats(): number {
  return chamber.server().calls.filter(seatOf).length;
}

test("two minds open on the raw material, answer each other's exact words, and are reported on", async () => {
  const cli = chamber.open(minds());
  const printed = await cli.text("say", `/colloquy ${QUESTION}`);
  expect(printed).toMatch(/4 to 15 calls[\s\S]*That is 9 if/);
  expect(callsAtSeats()).toBe(9);
  expect(seatsCalled()).toEqual([...Array(3).fill(["Tally", "Chorus"]).flat(), "The Interlocutor"]);
  expect(chamber.calls("The Interlocutor")[0].body.model).toContain("fable");
  const [tally, chorus, reply] = chamber.calls();
  for (const { text } of [tally, chorus])
    expect([text.includes(QUESTION), text.includes(FACT)]).toEqual([true, true]);
  expect(chorus.text).not.toContain("Straw is cheapest");
  expect(reply.text).toContain(CHORUS);

  const minutes = sittingFile(cli, "minutes.md");
  expect(minutes.match(/^#### \d\. \w+/gm)?.join()).toMatch(/^#### 1\. Tally.*#### 6\. Chorus$/);
  expect(minutes).toContain(`> ${CHORUS}`);
  expect(minutes).toContain(`**Chorus**, in minute 2:\n\n> ${STRONGEST}\n\n**Tally differs:**`);
  expect(chamber.calls().filter(isReport).flatMap(fieldsOf)).toEqual([
    "met",
    "passed",
    "missed",
    "answer",
    "differences",
    "would_settle",
  ]);
  expect(sittingFile(cli, "interlocutor.md")).toContain("**Tally**, in minute 1:\n\n> Straw is cheapest.");
  expect(printed).toMatch(/What each came to.*Tally\W* differs.*So Tally replies.*What would settle it/s);
  expect(printed).not.toContain("Buy bark");
  expect(sittingFile(cli, "audit.md").match(/word for word/g)).toHaveLength(6);
  for (const kind of ["cadence-drift", "spoke-for-another", "summary-for-raw"])
    expect(findings(cli, kind)).toEqual([]);

  await cli.say("/decide 3 beds get straw, naïvely.", "c1");
  const { calls, matched } = await cli.json("replay");
  expect([matched, await cli.json("check")]).toEqual([calls, { ok: true, faults: [] }]);
});

test("a very slow Chorus still speaks", async () => {
  // Every deadline that is set before Chorus answers runs out while it is thinking.
  const deadlines: AbortController[] = [];
  const timeout = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => {
    deadlines.push(new AbortController());
    return deadlines[deadlines.length - 1].signal;
  });
  let closedMeanwhile: unknown[] | null = null;
  const cli = chamber.open(async (seat, call) => {
    if (seat === "Chorus" && !closedMeanwhile) {
      cli.time = new Date(Date.parse(cli.time) + 4 * CLAIM_MS).toISOString();
      for (const deadline of deadlines) deadline.abort();
      await setImmediate();
      closedMeanwhile = cli.events("sitting.closed");
    }
    return minds()(seat, call);
  });
  await cli.say(SHORT).finally(() => timeout.mockRestore());
  expect(closedMeanwhile).toEqual([]);
  expect(fullMinutes(cli)).toContain(`> ${CHORUS}`);
  expect(chamber.calls("Chorus")).toHaveLength(2);
});

test("there is no result without Chorus, while a Tally that fails is minuted as absent", async () => {
  const cli = chamber.open(() => ({ refuse: true }));
  expect((await cli.failure("say", SHORT)).message).toMatch(/suspended\. Chorus gave no answer/);
  expect(cli.events("sitting.closed")).toEqual([]);
  expect((await cli.failure("say", "/decide Straw.")).message).toContain("has not ended");
  chamber.seats = (seat, call) => (seat === "Tally" ? { refuse: true } : minds()(seat, call));
  const { reply } = await cli.say("/reconvene");
  expect(reply.text).toContain("**Absent:** Tally.");
  expect(fullMinutes(cli)).toMatch(/1\. Tally · opening .*\n\n\*\*Absent\.\*\*/);
  expect(fullMinutes(cli)).toContain(`> ${CHORUS}`);
  expect(cli.events("sitting.closed")[0].facts).toMatchObject({ disagreed: null });
});

test("a voice's second sitting has its first, and her decision, until those are withheld", async () => {
  const cli = chamber.open(minds());
  const { reply } = await cli.say(SHORT);
  await cli.say("/decide sitting 1: Straw, on the lower bed only.", "c1");
  const [{ sitting, words }] = cli.events("sitting.decided");
  const [, turn, start] = /^turn:(t\d+)#(\d+)/.exec(String(words)) ?? [];
  expect([sitting, start]).toEqual([1, String("/decide sitting 1: ".length)]);
  expect(sittingFile(cli, `decisions/${turn}.md`)).toMatch(/\n> Straw, on the lower bed only\.$/);
  expect((await cli.json("search", "lower bed only", "--in", "transcript")).hits[0].name).toBe(turn);
  await cli.say("What next?", "c1");
  expect(chamber.server().calls.find(({ schema }) => schema === null)?.text).toContain(
    "on the lower bed only",
  );

  await cli.say("/colloquy rounds=1 And bark?");
  const [first, , second] = chamber.calls("Chorus");
  expect(first.text).toContain("this is your first sitting");
  expect(second.text).toContain("2026-01-02, sitting 1: Chorus remembers a first thing.");
  expect(second.text).not.toContain("Tally remembers");
  expect(second.text).toMatch(
    /soil moist\?\s+\[S\d\] On 2026-01-02, .* decided: Straw, on the lower bed only\./,
  );

  await cli.say(`/withhold ${reply.id} private`, "c1");
  await cli.say("/colloquy tally-alone And gravel?");
  expect(chamber.calls("Tally").at(-1)?.text).not.toMatch(/lower bed|sitting 1:/);
});

test("asking Tally alone is minuted as that", async () => {
  const cli = chamber.open(minds());
  expect(await cli.text("say", `/colloquy tally-alone ${QUESTION}`)).toContain("2 to 4 calls");
  expect([seatsCalled(), callsAtSeats()]).toEqual([["Tally"], 2]);
  expect(sittingFile(cli, "minutes.md")).toMatch(/Tally was asked alone[\s\S]*1\. Tally · asked alone/);
});

test("nothing to add ends the rounds, and three sittings without disagreement are a finding", async () => {
  const cli = chamber.open(minds({ stance: "nothing to add" }));
  await cli.say(`/colloquy ${QUESTION}`);
  expect(fullMinutes(cli)).toContain("**Chorus has nothing to add.**");
  expect(chamber.calls()).toHaveLength(5);
  await cli.say(SHORT);
  expect(findings(cli, "no-disagreement")).toEqual([]);

  chamber.seats = minds({ stance: "nothing to add", chorus: TALLY.replace("Straw", "Bark") });
  await cli.say(SHORT);
  expect(findings(cli, "no-disagreement")).toEqual([expect.stringContaining("sittings 1, 2 and 3")]);
  expect(findings(cli, "cadence-drift")).toEqual([
    expect.stringMatching(/sitting 3.*4\.5 words a sentence with 83% .* used to write 22\.0 words/),
  ]);
});

test("one that speaks for the other is stopped there, and the other is asked", async () => {
  const guess = "Chorus would say that straw is a symbol.";
  const cli = chamber.open(minds({ tally: `Straw is cheapest. ${guess} So ignore it.` }));
  const { reply } = await cli.say(SHORT);
  expect(chamber.calls("Chorus")[0].text).toContain(`said in your name\n\n${guess}`);
  expect(fullMinutes(cli)).toMatch(
    /\*\*Stopped\.\*\*[\s\S]*2\. Chorus · asked for itself .*\n\n> I think no such thing/,
  );
  for (const { text } of [reply, { text: fullMinutes(cli) }, ...chamber.calls()])
    expect(text).not.toContain("So ignore it.");
  expect(sittingFile(cli, "stopped.md")).toContain("So ignore it.");
  expect(findings(cli, "spoke-for-another")).toEqual([
    expect.stringContaining("Tally spoke for Chorus in minute 1"),
  ]);
});

test("a sitting in which every speech is stopped makes exactly the most calls that were announced", async () => {
  const cli = chamber.open((seat, call) => {
    const isSpeech = !isRemembering(call) && !isReport(call) && !call.text.includes("said in your name");
    if (!isSpeech) return minds()(seat, call);
    const words = `So I say. ${seat === "Tally" ? "Chorus" : "Tally"} would agree.`;
    const stance = fieldsOf(call).includes("strongest") ? "agrees" : "speaks";
    return { json: { strongest: [1], stance, words } };
  });
  expect(await cli.text("say", SHORT)).toContain("4 to 11 calls");
  expect(callsAtSeats()).toBe(11);
});

test("the audit fails when the manifests hold a model's reply in place of her long message", async () => {
  const cli = chamber.open(minds());
  cli.amend("carrel.yml", /sitting: \d+/, "sitting: 300000");
  await cli.say("The lower bed was dry again on that day.\n\n".repeat(1200).trim());
  const { notes } = await cli.say("/colloquy tally-alone What do my notes show?", "c1");
  expect(notes).toEqual([expect.stringContaining("no room for t1")]);
  expect(chamber.calls("Tally")[0].text).toContain("Turn t1 stood here");
  expect(chamber.calls("Tally")[0].text).not.toContain("dry again");
  expect(findings(cli, "summary-for-raw")).toEqual([
    expect.stringContaining("given 0 of the 50,398 bytes of t1, and a model's reply to it (t2)"),
  ]);
  await cli.say("/colloquy tally-alone What does t1 show?", "c1");
  expect(findings(cli, "summary-for-raw")).toHaveLength(1);
  expect(sittingFile(cli, "audit.md")).toContain("t1 (50398 bytes)");
});

test("a reply that names no sentence of the other's is sent back", async () => {
  const cli = chamber.open((seat, call) =>
    fieldsOf(call).includes("strongest") && seat === "Tally" && call.messages.length === 1
      ? { json: { strongest: [99], stance: "differs", words: "No." } }
      : minds()(seat, call),
  );
  await cli.say(SHORT);
  expect(chamber.calls("Tally")[2].text).toContain("sentence numbers, from 1 to 3");
});

test("what cannot be done is refused with its remedy, and costs nothing", async () => {
  const cli = chamber.open(minds());
  for (const [words, refusal] of [
    ["/colloquy rounds=3 Why?", "1 or 2 rounds"],
    ["/colloquy tally-alone rounds=1 Why?", "no rounds"],
    ["/decide sitting 1", "Say what you have decided"],
    ["/decide Straw.", "no such sitting"],
    ["/decide Straw.\n/sittings", "Send it by itself"],
  ])
    expect((await cli.failure("say", words)).message).toContain(refusal);
  expect([chamber.calls(), cli.events("sitting.decided")]).toEqual([[], []]);
});
