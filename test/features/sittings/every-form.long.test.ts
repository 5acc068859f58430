import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { LIBRARIES, thaw } from "../../frozen/thaw.ts";
import type { Cli } from "../../support/cli.ts";
import { chamberFor, fieldsOf, isRemembering, type Seats, words } from "../../support/sittings.ts";
import { numberOf, sing } from "./chorus-script.ts";
import { note, synthesis } from "./council-script.ts";

const chamber = chamberFor({});
const KEPT = "I keep straw on the north bed.";
const ASKED = "Should I take the straw off?";
let cli: Cli;

/** Every seat cites her decision, under the label that it was shown. */
const seats: Seats = (seat, call) => {
  if (isRemembering(call)) return undefined;
  const fields = fieldsOf(call);
  const label = /(\[S\d+\]) On .* decided: I keep/.exec(call.text)?.[1];
  const said = label ? `You chose otherwise ${label}.` : "I was shown no decision.";
  if (fields.includes("note")) return note(seat, said);
  if (seat === "The synthesiser") return synthesis(call, { answer: said, differences: [] });
  const usual = { words: said, answer: said, differences: [], dissents: false };
  if (["Cantor", "Wren", "Halla", "Ash", "Bram", "Pip"].includes(seat) || seat.includes("generation"))
    return sing(seat, call, {
      ...usual,
      precedents: [{ report: "You settled this.", sentences: [numberOf(call, KEPT)], reversal: true }],
      statements: [{ words: said, basis: "reconstruction" }],
    });
  const headings = [...(call.text.split(" to write\n")[1] ?? "").matchAll(/^- (.+?):/gm)];
  const open = /Moves open to you: (.*)\./.exec(call.text)?.[1].split(", ") ?? [];
  const move = open.find((one) => one === "clear" || one === "commit") ?? open[0];
  const all: Record<string, unknown> = {
    ...{ ...usual, stance: fields.includes("strongest") ? "differs" : "speaks", strongest: [1] },
    ...{ met: [], passed: [], missed: [], seen: [], none_saw: [], rack_lacked: "None." },
    ...{ memories: [], drifts: [], move, adds_new: false, domain: null },
    reading: `${said} Then ${words(call.system.includes("a deep cut") ? 500 : 5)}.`,
    actions: move === "commit" ? [{ action: "Lift it", owner: "the researcher" }] : [],
    sections: headings.map(([, heading]) => ({ heading, text: `On ${heading}.` })),
  };
  return { json: Object.fromEntries(fields.map((field) => [field, all[field]])) };
};

beforeAll(async () => {
  chamber.seats = seats;
  cli = thaw(join(LIBRARIES, "0.1.0.bundle"));
  cli.time = JSON.parse(readFileSync(join(LIBRARIES, "0.1.0.json"), "utf8")).time;
  Object.assign(cli.env, chamber.server().env("anthropic"));
  const { conversation } = await cli.say("/colloquy tally-alone What of the straw?");
  await cli.say(`/decide ${KEPT}`, conversation);
});

test.each([
  "/council lenses=theory,sceptic,user",
  "/chorus",
  "/chorus weave",
  "/chorus generations",
  "/prism lenses=poet,ma,hesi",
  "/prism deep-cut lens=poet",
  "/colloquy rounds=1",
  "/roundtable debate seed=1",
  "/roundtable planning seed=1",
])("a library of 0.1.0 holds %s, and her decision can be cited from seat to seat", async (command) => {
  chamber.server().calls.length = 0;
  const printed = await cli.text("say", `${command} ${ASKED}`);
  const { sitting, outcome } = cli.events("sitting.closed").at(-1) ?? {};
  const minutes = await cli.text("minutes", String(sitting));
  expect(outcome).toBe("complete");
  expect(printed).toMatch(/You chose otherwise \(“Researcher.*What would settle it.*They are not checked/s);
  expect(printed).not.toMatch(/Not found in the holdings|nothing in the holdings| 1 calls/);
  expect(minutes).toContain("Only the result went to the verifier");
  expect(minutes).not.toContain("shown no decision");
  const all = [printed, minutes, ...chamber.calls().map(({ text }) => text)].join();
  expect(
    all.match(/[\s\S]{0,200}(?:\[no such source|cannot be read now|otherwise \.|\*\*absent)/g),
  ).toBeNull();
  if (command === "/chorus")
    expect(printed).toMatch(/Halla reports a reversal:.*> I keep straw.*What would settle/s);
  expect(all).not.toMatch(/# More from the holdings[^#]*I keep straw/);
});

test("every call replays, and an upgrade brings the new casts, prompts and voices", async () => {
  const { calls, matched } = await cli.json<{ calls: number; matched: number }>("replay");
  expect(matched).toBe(calls);
  const { files } = await cli.json<{ files: { path: string; outcome: string }[] }>("upgrade");
  expect(Object.fromEntries(files.map(({ path, outcome }) => [path, outcome]))).toMatchObject({
    "casts/colloquy.yml": "replaced",
    "casts/roundtable.yml": "replaced",
    "prompts/sittings/scouting.md": "added",
    "prompts/sittings/chorus-speak.md": "replaced",
    "voices/bram/CHARTER.md": "replaced",
  });
});
