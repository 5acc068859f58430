import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { FORMS } from "../../../src/features/sittings/forms.ts";
import { Cli } from "../../support/cli.ts";
import { COMMANDS } from "../../support/features.ts";
import { mangled, noise } from "../../support/mangled.ts";
import { propose } from "../../support/mapped-library.ts";
import { seeded } from "../../support/seeded.ts";
import { NOTES, QUESTION } from "../../support/stage.ts";

/** Edges 1 and 2 are on the map, and 3 and 4 are proposed. */
const SOUND = [
  ...["/correct clover.md year 2019 Undated", "/correct clover.md authors A; B Unsigned", "/map frost"],
  ...['/release clover.md as "Clover" Sound', "/template default auditor.every=1 to audit", "/retry t2"],
  ...["/swap verifier offline to save", "/adjourn 1 Enough", "/grove plant Why?", "/grove page 1"],
  ...["/decide sitting 1: Straw", "/voices wren", "/promote theory Sound", "/retract 1 Wrong"],
  ...["/supersede 1 with 2 Better", "/blast-radius clover.md", '/same-node "frost" tea Alike'],
  ...["/node tea dewey 615.785 Shelved", "/node tea alias chai", "/node tea hanzi 茶", "/node tea label Tea"],
  ...["/settle 1 wrong 2 Untrue", "/propose node loam", "/propose role critic", "/draft t2 as notes"],
  "/propose operator precedes definition: First; test: Earlier?; because: Order; nearest: causes",
  '/grant performer write notes execute greet "echo hello" within 5 seconds here for 2 days Notes',
  ...["/grant performer write notes until 2026-02-01 Notes", "/review-packet notes v1", "/revoke g1 Done"],
  ...["/score t2 80 Fair", "/personal tea @researcher Private", "/approve 1234567 Read", "/drop 3-4 Vague"],
  ...["/finding 1-2 fixed Mended", "/keep 3 Sound", "/amend 3 causes reversed via slow decay; Better"],
  ...["/renumber 4 after 1 Alike", "/reconsider operator precedes", "/withhold t2 Private"],
  ...["/token give tally Begin", "/ratify 1234567 Read", "/migrate json 2 To try"],
];
const A_MESSAGE = { minLength: 10, maxLength: 10 };

let library: Cli;
beforeAll(async () => {
  library = await Cli.holding(NOTES);
  await library.say(QUESTION);
  await library.json("merge", await propose(library, "frost causes cracks", "tea correlates biscuits"));
  await propose(library, "rain causes rust", "wind correlates dust");
});

/** A command that crashed would leave its turn unanswered, to crash again in every later run. */
async function expectAnswered(cli: Cli, lines: string[]): Promise<void> {
  const before = cli.events("turn.recorded").length;
  const { stdout, code } = await cli.pipe(lines.join("\n\n"), "--json", "say", "-");
  const [message, ...later] = cli.events("turn.recorded").slice(before);
  expect([code, stdout]).not.toEqual([1, expect.stringMatching(/"(internal|git-failed|record-damaged)"/)]);
  if (message) expect(later).toContainEqual(expect.objectContaining({ answers: message.turn }));
  else expect(code).toBe(2);
}

const mistyped = fc.constantFrom(...SOUND).chain((line) => {
  const [name, ...words] = line.split(" ");
  return mangled(words.join(" ")).map((argument) => `${name} ${argument}`);
});

// A request for a sitting has its own properties, in commands.test.ts.
const names = COMMANDS.map(({ name }) => name).filter((name) => !FORMS.some((form) => form.name === name));
const odd = fc.tuple(fc.constantFrom(...names), noise, noise).map((words) => `/${words.join(" ")}`);

test.each([
  ["mistyped", mistyped],
  ["meaningless", odd],
])("commands with %s arguments are answered, and leave the library sound", async (_, line) => {
  const cli = library.copy();
  const property = fc.asyncProperty(fc.noBias(fc.array(line, A_MESSAGE)), (lines) =>
    expectAnswered(cli, lines),
  );
  // Each case builds on those before it, so a failing one cannot be shrunk.
  await fc.assert(property, { ...seeded(10, 5), endOnFailure: true });
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});
