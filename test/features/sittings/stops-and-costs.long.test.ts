import { expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { chamberFor, isRemembering, type Seats, seatOf, words } from "../../support/sittings.ts";
import { FACT, roleOf, statementsIn } from "../../support/stage.ts";
import { sing } from "./chorus-script.ts";
import { councillors, synthesis, THREE } from "./council-script.ts";

const chamber = chamberFor();
const down = (status: number) => ({ status, headers: { "x-should-retry": "false" } });

const talk: Seats = (seat) =>
  seat === "The distiller"
    ? { json: { memories: [], drifts: [] } }
    : { json: { words: `${seat} has a thought.`, move: "other", adds_new: true, domain: null, actions: [] } };

function spent(cli: Cli, counts: (call: Record<string, unknown>) => boolean = () => true): number {
  const tokens = cli.events("call.made").filter(counts);
  return tokens
    .map((call) => call.tokens as { input: number; output: number })
    .reduce((sum, { input, output }) => sum + input + output, 0);
}

test.each([
  ["/roundtable watercooler seed=1", 503, talk, () => chamber.calls().length > 2],
  ["/chorus Is mulch worth it?", 429, sing, isRemembering],
  ["/chorus tending", 401, sing, () => true],
])(
  "an outage suspends %s, and /reconvene asks the seats that it cost",
  async (command, status, seats, fails) => {
    const cli = chamber.open((seat, call) => (fails(call) ? down(status) : seats(seat, call)));
    expect(await cli.failure("say", command)).toMatchObject({
      exit: 1,
      message: expect.stringMatching(/is suspended.*\/reconvene 1/),
    });
    expect(cli.events("sitting.closed")).toEqual([]);
    chamber.seats = seats;
    await cli.say("/reconvene");
    expect(cli.events("sitting.closed")).toMatchObject([{ outcome: "complete" }]);
    expect(cli.events("sitting.stepped").filter(({ absent }) => absent)).toEqual([]);
    const answered = cli
      .events("call.made")
      .filter(({ sitting, outcome }) => sitting && outcome === "complete");
    expect(answered).toHaveLength(cli.events("sitting.stepped").filter(({ seat }) => seat).length);
  },
);

test("a request that is always turned away costs one seat, but an empty account suspends the sitting", async () => {
  let message = "Your credit balance is too low.";
  const cli = chamber.open((seat, call) =>
    seat === "user" ? { status: 400, message } : councillors(seat, call),
  );
  expect(await cli.failure("say", THREE)).toMatchObject({ message: expect.stringContaining("is suspended") });
  message = "This prompt cannot be taken.";
  expect(await cli.text("say", "/reconvene")).toContain("Absent: user.");
  expect(await cli.text("minutes", "1")).toContain(message);
});

test("only claims about the holdings are checked, each once, and the cost that is told includes that", async () => {
  const invented = "The trial found that straw doubles the yield.";
  const said = `I fetch leads fast. ${FACT} [S1]. Suppose that mulch keeps soil dry. Wait for 28 days. ${invented}`;
  const cli = chamber.open((seat, call) => {
    if (seat === "The synthesiser") return synthesis(call, { answer: `${said} ${FACT} [S1].` });
    const note = `${said} Only ${seat} says this. ${words(300)}.`;
    return { json: { note, recommendations: ["Weigh it.", "Rest."] } };
  });
  const printed = await cli.text("say", THREE);
  const checks = chamber.server().calls.filter((call) => !seatOf(call) && roleOf(call) === "verifier");
  expect(checks.flatMap(statementsIn)).toEqual([
    expect.stringContaining(FACT),
    "Wait for 28 days.",
    invented,
  ]);
  expect(printed).toContain("1 of 2 claims supported");

  const likely = Number(/likely to cost about ([\d,]+) tokens/.exec(printed)?.[1].replace(",", ""));
  expect(likely / spent(cli)).toBeGreaterThan(0.7);
  expect(likely / spent(cli)).toBeLessThan(1.5);
  const [all, checking] = [spent(cli), spent(cli, ({ sitting }) => !sitting)].map((n) =>
    n.toLocaleString("en"),
  );
  expect(await cli.copy().text("say", "/sittings")).toContain(
    `6 calls, ${all} tokens, of which ${checking} went on checking`,
  );
});

test("a sitting of opinions alone gets no verifier's call, no score and no finding", async () => {
  const note = `I fetch leads fast. Perhaps mulch keeps soil dry. ${words(200)}.`;
  const cli = chamber.open((seat, call) =>
    seat === "The synthesiser"
      ? councillors(seat, call)
      : { json: { note, recommendations: ["Weigh it.", "Rest."] } },
  );
  expect((await cli.say(THREE)).score).toBeNull();
  expect(cli.events("call.made").map(({ role }) => role)).not.toContain("verifier");
  expect(cli.events("finding.raised")).toEqual([]);
});
