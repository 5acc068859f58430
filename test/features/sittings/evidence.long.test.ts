import { expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { chamberFor, fieldsOf, isRemembering, words } from "../../support/sittings.ts";
import { NOTES } from "../../support/stage.ts";
import { sing } from "./chorus-script.ts";
import { councillors, note, THREE } from "./council-script.ts";

const SLUGS = "Slugs doubled under the cover";
const FROST = "Frost lifted the bare seedlings";
const LAST = "The ledger closes with a wet October";
const days = Array.from({ length: 60 }, (_, day) => `Entry ${day}: ${words(90, "rain")}.`).join("\n\n");
const trial = (name: string, result: string): string =>
  `# ${name}\n\n## Abstract\n\nWe grew barley.\n\n## Methods\n\n${`The endpoint was lodging. ${words(150, "plot")}.\n\n`.repeat(9)}## Results\n\n${result}.\n`;
const chamber = chamberFor({
  ...NOTES,
  "north.md": trial("North field", "Stems fell in 12% of beds"),
  "south.md": trial("South field", "Stems fell in 47% of beds"),
  "slugs.md": `# Gastropod counts\n\n${SLUGS}.\n`,
  "frost.md": `# Winter losses\n\n${FROST}.\n`,
  "ledger.md": `# Weather ledger\n\n${days}\n\n${LAST}.\n`,
});

function reading(work: string): Reply {
  return { tool: { name: "read", input: { work } } };
}

function labelOf(call: Call | undefined, passage: string): string {
  const before = call?.text.split(passage)[0] ?? "";
  return call?.text.includes(passage) ? (before.match(/\[S\d+\]/g)?.at(-1) ?? "") : "";
}

function invented(cli: Cli): boolean {
  return JSON.stringify(cli.events("turn.recorded")).includes('"invented":true');
}

test("the scout's finds reach later seats, and citations keep their meaning, also after a resume", async () => {
  let isDown = true;
  const cli = chamber.open((seat, call) => {
    if (isRemembering(call)) return undefined;
    const label = labelOf(call, SLUGS);
    if (seat === "Wren")
      return label ? sing(seat, call, { words: `Pests thrive ${label}.` }) : reading("slugs.md");
    if (seat === "Bram") return sing(seat, call, { words: `It breeds pests ${label}.` });
    if (seat === "Cantor" && !fieldsOf(call).includes("called") && isDown) return { status: 400 };
    return sing(seat, call);
  });
  await cli.run("say", "/chorus Does mulch keep soil moist?");
  isDown = false;
  await cli.say("/reconvene 1");

  const [calling, closing] = [chamber.calls("Cantor")[0], chamber.calls("Cantor").at(-1)];
  expect(chamber.calls("Wren")).toHaveLength(2);
  expect(chamber.calls("Wren")[0]?.system).toContain("# First, scout");
  expect(chamber.calls("Halla")[0]?.text).toContain(SLUGS);
  expect(closing?.text).toContain(`It breeds pests ${labelOf(closing, SLUGS)}.`);
  expect(closing?.tools.toSorted()).toEqual(["holdings", "look", "read", "search"]);
  expect([calling, ...chamber.server().calls.filter(isRemembering)].flatMap((call) => call?.tools)).toEqual(
    [],
  );
  expect(invented(cli)).toBe(false);
  expect(cli.events("sitting.closed")).toMatchObject([{ outcome: "complete" }]);
  expect(await cli.run("replay")).toMatchObject({ code: 0 });
});

test.each([
  ["anthropic", "anthropic:claude-haiku-5-5"],
  ["openai", "openai:gpt-6-luna"],
  ["compatible", "compatible:local"],
] as const)(
  "on %s, seats read apart, and one that never stops reading still answers",
  async (protocol, model) => {
    const cli = chamber
      .open((seat, call) => {
        if (seat === "theory") {
          const label = labelOf(call, FROST);
          return label ? note(seat, `Cold harms ${label}.`) : reading("frost.md");
        }
        if (seat === "user" && call.tools.length > 0)
          return call.text.includes("may not see the transcript")
            ? reading("ledger.md")
            : { tool: { name: "search", input: { query: "cold", in: "transcript" } } };
        if (seat === "sceptic" && protocol === "compatible" && call.tools.length > 0)
          return { status: 400, message: "local does not support tools" };
        return councillors(seat, call);
      })
      .fork(chamber.server().env(protocol));
    cli.amend("carrel.yml", "reading: 60000", "reading: 30000");
    await cli.run("say", THREE, "--model", model);

    const [greedy, closing] = [chamber.calls("user"), chamber.calls("The synthesiser").at(-1)];
    expect(greedy.at(-1)).toMatchObject({ protocol, tools: [], text: expect.stringContaining("Entry 0") });
    expect(greedy.map(({ text }) => text).join()).not.toContain(FROST);
    expect(closing?.text).toContain(`Cold harms ${labelOf(closing, FROST)}.`);
    const steps = cli.events("sitting.stepped");
    expect(steps.filter(({ absent }) => absent)).toEqual([]);
    expect(steps.find(({ step }) => step === "note user")?.read).toBeLessThanOrEqual(30000);
    expect(cli.events("sitting.closed")).toMatchObject([{ outcome: "complete" }]);
    expect(await cli.run("replay")).toMatchObject({ code: 0 });
  },
);

test("under a tight budget, reading leaves room for the synthesis, and a named work is cut with a mark", async () => {
  const cli = chamber.open((seat, call) =>
    call.tools.length > 0 ? reading("ledger.md") : councillors(seat, call),
  );
  cli.amend("carrel.yml", "sitting: 1000000", "sitting: 45000");
  const printed = await cli.text("say", `${THREE} See ledger.md`);
  expect(cli.events("sitting.closed")).toMatchObject([{ outcome: "complete" }]);
  expect(chamber.calls("theory")[0]?.text).toContain("There was room only up to passage");
  expect(printed).toMatch(/a seat was given only the first \d+ of its \d+ passages/);
});

test("the first passages hold each work's own result, though it has none of the question's words", async () => {
  await chamber.open(councillors).say("/council lenses=theory,sceptic,user Is lodging the right endpoint?");
  for (const share of ["12%", "47%"]) expect(chamber.calls("theory")[0]?.text).toContain(share);
});

test("what she names is read whole, and a name that fits nothing costs nothing", async () => {
  const cli = chamber.open(councillors);
  const council = (matter: string): string => `/council lenses=theory,sceptic,user ${matter}`;
  for (const matter of [
    "Judge lost.md",
    "Is Vale 2021 right?",
    "Judge my draft",
    "Judge the draft bed-plan",
  ]) {
    const { stdout, stderr } = await cli.run("say", council(matter));
    expect(stdout + stderr).toContain("Which text do you mean?");
  }
  expect(chamber.server().calls).toEqual([]);

  await cli.say("/draft\nI shall sow rye in the north bed.");
  await cli.say(council("missing=ignore Does ledger.md, or lost.md, bear out my latest draft?"));
  expect(chamber.calls("theory")[0]?.text).toContain(LAST);
  chamber.server().calls.length = 0;
  await cli.say(council("Judge my draft"));
  expect(chamber.calls("theory")[0]?.text).toContain("I shall sow rye in the north bed.");
});

test("a question that only looks as if it named a text is not held up", async () => {
  const cli = chamber.open(councillors);
  const ordinary = [
    'Is "the best is the enemy of the good" true of COVID 2020, e.g. in Node.js?',
    "Does my Horizon 2020 grant cover it, or was Spring 2024 too late?",
    "Do Ghana 2019-2021 figures suit the draft follow-up schedule?",
  ];
  expect(await cli.text("say", `${THREE} ${ordinary.join(" ")}`)).toContain("is convened");
  for (const name of ["the Vale 2021 paper", "the method in Vale et al. 2021"])
    expect(await cli.failure("say", `${THREE} See ${name}.`)).toMatchObject({
      message: expect.stringContaining("Which text do you mean?"),
    });
});

test("no tool of a seat's reaches a work outside `/only`", async () => {
  const tool = [
    { name: "read", input: { work: "slugs.md" } },
    { name: "search", input: { query: "slugs doubled" } },
    { name: "holdings", input: {} },
    { name: "read", input: { work: "frost.md" } },
  ];
  const cli = chamber.open((seat, call) =>
    seat === "theory" && !call.text.includes(FROST) && call.tools.length > 0
      ? { tool }
      : councillors(seat, call),
  );
  const { conversation } = await cli.say("/only mulch.md; frost.md");
  await cli.say(THREE, conversation);
  const read = chamber.calls("theory").at(-1)?.text;
  expect(read).toContain(FROST);
  expect(read).toContain("not among the works to which this conversation is kept");
  expect(read).not.toMatch(/Gastropod|Slugs doubled/);
});
