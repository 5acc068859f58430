import { expect, test } from "vitest";
import { folderOf } from "../../support/cli.ts";
import type { Call } from "../../support/model-server.ts";
import {
  chamberFor,
  fieldsOf,
  fullMinutes,
  isRemembering,
  type Seats,
  sittingFile,
  words,
} from "../../support/sittings.ts";
import { FACT, NOTES } from "../../support/stage.ts";

const LONG = Array.from(
  { length: 400 },
  (_, n) => `Entry ${n}. ${words(90, n === 390 ? "quince" : "rain")}.`,
);
const chamber = chamberFor({ ...NOTES, "diary.md": `# A weather diary\n\n${LONG.join("\n\n")}\n` });
const THREE = "/prism lenses=poet,ma,hesi Does mulch keep soil moist?";
const PICKS = ["poet", "ma", "hesi", "drosa", "vesi", "taso", "toki-lili"];
const LACK = "A soil animal's view, which would have caught the slugs.";

const INSTRUMENTS: Record<string, object> = {
  "toki-lili": {
    retelling: "Dead plants on the ground keep water there.",
    could_not_say: ["How moist is moist."],
  },
  drosa: {
    claims: [
      { claim: "Mulch keeps soil moist.", tag: "told", overclaims: false, how: "" },
      { claim: "It always does.", tag: "guessed", overclaims: true, how: "Always is wider than one bed." },
    ],
  },
  vesi: { interpretations: [..."ABCDEFG"].map((letter) => `It may be cause ${letter} at work.`) },
  taso: { absences: ["No dry year is named.", "Nobody spreads the straw."] },
};

function numberOf(call: Call, lens: string): number[] {
  return [...call.text.matchAll(new RegExp(`\\{(\\d+)\\} Only ${lens} `, "g"))].map(([, n]) => Number(n));
}

const seats: Seats = (seat, call) => {
  if (isRemembering(call)) return undefined;
  const [first] = fieldsOf(call);
  if (first === "picks") {
    const picked = call.text.includes("Pick 1 lens.") ? ["poet"] : PICKS;
    return { json: { picks: picked.map((lens) => ({ lens, why: `A private hunch about ${lens}.` })) } };
  }
  if (first === "on_the_counts")
    return { json: { on_the_counts: "One reading is too few.", missing: ["A slug."] } };
  if (first === "seen") {
    const seen = [
      { what: "The soil has no depth.", sentences: [...numberOf(call, "poet"), ...numberOf(call, "ma")] },
      { what: "Keeping is a kind of holding back.", sentences: numberOf(call, "poet") },
    ];
    return { json: { seen, none_saw: ["It is asked as yes or no."], rack_lacked: LACK } };
  }
  const length = call.system.includes("a deep cut") ? ` Then ${words(500)}.` : "";
  return { json: INSTRUMENTS[seat] ?? { reading: `Only ${seat} notices this. ${FACT} [S1].${length}` } };
};

test("the keeper picks with reasons, lenses get only the raw material, and the result has its five parts", async () => {
  const cli = chamber.open(seats);
  const printed = await cli.text("say", "/prism Does mulch keep soil moist?");
  expect(printed).toContain("It will make 6 to 10 calls");
  expect(cli.events("call.made").filter(({ role }) => /^(lens|voice)\//.test(String(role)))).toHaveLength(10);
  expect(printed).toMatch(/What was noticed.*Where the seats differ.*What would settle it/s);
  expect(fullMinutes(cli)).toMatch(
    /hunch about poet[\s\S]*The readings[\s\S]*Only hesi notices this[\s\S]*What several saw[\s\S]*What only one saw[\s\S]*What none saw[\s\S]*Which lens the rack lacked/,
  );
  for (const lens of PICKS) {
    expect(chamber.calls(lens)[0].text).toContain("Does mulch keep soil moist?");
    expect(chamber.calls(lens)[0].text).not.toMatch(/private hunch|notices this|Your memory/);
  }
  expect(sittingFile(cli, "readings/drosa.md")).toContain(
    "Of 2 claims: 0 witnessed, 1 told, 0 inferred, 0 common knowledge and 1 guessed. Overclaimed: 1.",
  );
  const [several, lone] = sittingFile(cli, "comparison.md").split("What only one saw");
  expect(several).toContain("**poet** and **ma**\n\n> The soil has no depth.");
  expect(lone).toContain("In the lens's own words:\n\n> Only poet notices this.");

  const [poet, ma] = ["poet", "ma"].map((lens) => chamber.calls(lens)[0]);
  expect([poet.model, ma.model, chamber.calls("Lapidary")[0].model].join()).toMatch(/haiku.*sonnet.*fable/);
  expect([poet, ma].map(({ system }) => system.includes("never a person"))).toEqual([false, true]);
  const { calls, matched } = await cli.json("replay");
  expect([matched, await cli.json("check")]).toEqual([calls, { ok: true, faults: [] }]);
});

test("a 101-word hesi is sent back, and a lens that keeps advising is absent", async () => {
  const cli = chamber.open((seat, call) => {
    if (seat === "hesi")
      return { json: { reading: words(call.text.includes("It has 101 words") ? 100 : 101) } };
    return seat === "ma" ? { json: { reading: "You should buy straw." } } : seats(seat, call);
  });
  const { reply } = await cli.say(THREE);
  expect(chamber.calls("hesi")).toHaveLength(2);
  expect(fullMinutes(cli)).toContain(`> ${words(100)}\n`);
  expect(reply.text).toContain("**Absent:** ma.");
  expect(fullMinutes(cli)).not.toContain("buy straw");
  expect(cli.events("sitting.closed")).toMatchObject([{ facts: { read: ["poet", "hesi"] } }]);
});

test("a rack review counts earlier catches, and forgets a sitting that is withheld", async () => {
  const cli = chamber.open(seats);
  const { reply: first } = await cli.say(THREE);
  const { reply } = await cli.say("/prism rack-review");
  expect(reply.text).toContain("| hesi | 1 | 0 | 0 |\n| ma | 1 | 1 | 0 |\n| poet | 1 | 1 | 1 |");
  expect(reply.text).toMatch(
    /Never caught anything:\*\* hesi\.\n\n.*Not yet tried:\*\* anthropologist[\s\S]*> A slug/,
  );
  expect(chamber.calls("Lapidary")[1].text).toContain(LACK);
  expect(chamber.calls("Lapidary")[1].text).toContain("Lapidary remembers a first thing.");

  await cli.say(`/withhold ${first.id} private`);
  expect((await cli.say("/prism rack-review")).reply.text).toContain("nothing to count");
  expect(chamber.calls("Lapidary")[2].text).not.toContain(LACK);
});

test("a deep cut is one lens on a stronger model, with the documents that she names", async () => {
  const cli = chamber.open(seats);
  const { reply } = await cli.say(
    "/prism deep-cut lens=poet background=clover.md,weather-diary What of the quince?",
  );
  const [call, ...others] = chamber.calls();
  expect([call.model, others]).toEqual([expect.stringContaining("opus"), []]);
  expect(call.text).toMatch(/Clover fixes nitrogen[\s\S]*Entry 390/);
  expect(call.text).not.toContain(FACT);
  expect(reply.text).toMatch(/cover crop” \(whole\) and “A weather diary” \(\d+ of its \d+ passages\)/);

  const printed = await cli.text("say", "/prism deep-cut Does mulch keep soil moist?");
  expect(printed).toMatch(/It will make 3 calls[\s\S]*hunch about poet[\s\S]*dry summers” \(whole\)/);
  expect(cli.events("call.made").filter(({ role }) => /^(lens|voice)\//.test(String(role)))).toHaveLength(4);
});

test("a request that cannot be sat on is refused before any call", async () => {
  const cli = chamber.open(seats);
  const refusals = {
    "lenses=poet,ma Why?": "3 to 7 lenses, and you named 2",
    "lenses=poet,ma,poet Why?": "named twice",
    "lenses=poet,ma,sceptic Why?": "The rack has no lens",
    "deep cut Why?": "takes a hyphen",
    "deep-cut background=nowhere Why?": "fits 0 held works",
    "background=clover Why?": "only for a deep cut",
  };
  const { stdout, stderr } = await cli.run(
    "say",
    Object.keys(refusals)
      .map((asked) => `/prism ${asked}`)
      .join("\n"),
  );
  for (const why of Object.values(refusals)) expect(stdout + stderr).toContain(why);
  expect(chamber.calls()).toEqual([]);
});

test("imported lenses wait for her merge, and a refused file stops none of the rest", async () => {
  const cli = chamber.open(seats);
  const folder = folderOf({
    "Map Maker.md": "# Map maker\r\n\r\nYou look for the edges. Then the scale.\r\n",
    "diarist.md": "---\nmemory: own\n---\nYou recall.",
    "lapidary.md": "You cut stones.",
    "poet.md": "You rhyme.",
  });
  const outcomes = async (): Promise<unknown> => {
    const { proposal, files } = await cli.json("lenses", "import", folder, "--reason", "From a colleague");
    return [proposal, ...files.map(({ outcome }: { outcome: string }) => outcome)];
  };
  expect(await outcomes()).toEqual([2, "proposed", "refused", "refused", "refused"]);
  expect(await outcomes()).toEqual([null, "duplicate", "refused", "refused", "refused"]);
  expect(await cli.text("lenses")).not.toContain("map-maker");

  await cli.text("merge", "2");
  expect((await cli.say("/lenses")).reply.text).toContain("- **map-maker**: You look for the edges.");
  await cli.say("/prism lenses=poet,ma,map-maker Does mulch keep soil moist?");
  expect(chamber.calls("map-maker")[0].system).toContain("Then the scale.");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});
