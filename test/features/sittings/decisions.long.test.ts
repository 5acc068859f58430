import { expect, test } from "vitest";
import { chamberFor, isRemembering, type Seats } from "../../support/sittings.ts";
import { NOTES } from "../../support/stage.ts";
import { numberOf, sing } from "./chorus-script.ts";

const PAPER = `# Pears on clay

## Abstract

## Results

Pears on clay bore a third more fruit than those on sand. This is an open-access article under a Creative Commons licence.

## Acknowledgements

The orchard's keepers lent their ladders for the whole season.

## Supporting information

(24 KB DOC)

Click here for additional data file.
`;
const chamber = chamberFor({ ...NOTES, "pears.md": PAPER });
const KEPT = "I keep day-28 failure as the primary endpoint.";
const ASKED = "Should I change the endpoint to day 42?";

const seats: Seats = (seat, call) => {
  if (seat === "Tally" && !isRemembering(call)) return { json: { stance: "speaks", words: "Count it." } };
  const label = /(\[S\d+\]) On .* decided: I keep/.exec(call.text)?.[1] ?? "";
  const sentences = [numberOf(call, KEPT)];
  return sing(seat, call, {
    called: ["halla", "bram"].map((voice) => ({ voice, why: "It needs them." })),
    words: `You chose otherwise ${label}.`,
    precedents: [{ report: "You settled this before.", sentences, reversal: true }],
    notes: [],
  });
};

test("a decision reaches a chorus in another conversation, is cited, and goes when it is personal or withheld", async () => {
  const cli = chamber.open(seats);
  const shownTo = async (seat: string, words: string) => {
    chamber.server().calls.length = 0;
    await cli.say(words);
    return chamber.calls(seat)[0].text;
  };
  await cli.say("/colloquy tally-alone Which outcome comes first?");
  await cli.say(`/decide ${KEPT}`, "c1");
  await cli.say("/colloquy tally-alone What of Odile Marsh?");
  for (const words of ["The gate stays.", "The shed goes.", "She may have leave."])
    await cli.say(`/decide ${words}`, "c2");
  const [{ words: pointer }] = cli.events("sitting.decided");

  chamber.server().calls.length = 0;
  const { reply } = await cli.say(`/chorus ${ASKED}`);
  for (const { text } of chamber.calls()) expect(text).toContain(`decided: ${KEPT}`);
  expect(chamber.calls("Bram")[0].text).toMatch(/The shed goes[\s\S]*may have leave/);
  expect(chamber.calls("Bram")[0].text).not.toContain("The gate stays");
  expect(reply.text).toMatch(/reports a reversal[\s\S]*From .*\(t\d+\):\s+> I keep day-28 failure/);
  expect(
    cli
      .events("turn.recorded")
      .flatMap(({ answer }) => JSON.stringify(answer ?? ""))
      .join(),
  ).toContain(`"pointers":["${pointer}"]`);
  const remembering = chamber.server().calls.filter(isRemembering);
  expect(remembering[0].text).toContain("You settled this before.");
  expect(remembering[0].text).not.toContain("new to you");

  const walk = await shownTo("Wren", "/chorus tending pears on clay, or the endpoint");
  expect(walk).toMatch(/a third more fruit[\s\S]*I keep day-28/);
  expect(walk).not.toMatch(
    /Creative Commons|ladders|Click here|KB DOC|\} (Abstract|Pears on clay\n|.*(Agreements|claude-))/,
  );

  await cli.say('/personal "Odile Marsh" @odile');
  const veiled = await shownTo("Tally", `/colloquy tally-alone ${ASKED}`);
  expect(veiled).toContain(KEPT);
  expect(veiled).not.toMatch(/Odile|may have leave/);

  await cli.say(`/withhold ${/t\d+/.exec(String(pointer))?.[0]} It is private.`);
  const withheld = await shownTo("Tally", `/colloquy tally-alone ${ASKED}`);
  expect(withheld).toContain("sitting 1: Tally remembers");
  expect(withheld).not.toMatch(/day-28|sitting 5: Tally remembers/);
  const { calls, matched } = await cli.json("replay");
  expect([matched, await cli.json("check")]).toEqual([calls, { ok: true, faults: [] }]);
});
