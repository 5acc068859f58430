import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { governanceCheck } from "../../../src/kernel/proposals/checks/governance.ts";
import { submissionOf } from "../../../src/kernel/proposals/checks/submission.ts";
import { type Cli, folderOf } from "../../support/cli.ts";
import type { Call } from "../../support/model-server.ts";
import { chamberFor, isRemembering, type Seats, scriptOf, seatOf } from "../../support/sittings.ts";

const chamber = chamberFor();

const speaking: Seats = (seat, call) => {
  if (isRemembering(call)) return undefined;
  return { json: { stance: "speaks", words: `So says ${seat}.` } };
};

type Use = [tool: string, input: object, before?: () => Promise<unknown>];

/** Whoever is addressed uses these tools in turn. Returns its last call, which holds all that it was told. */
async function address(cli: Cli, message: string, ...uses: Use[]): Promise<Call & { printed: string }> {
  const server = chamber.server();
  const usual = scriptOf(() => speaking);
  const calls: Call[] = [];
  server.script = async (call) => {
    if (call.schema !== null || seatOf(call)) return usual(call);
    const use = uses[calls.push(call) - 1];
    await use?.[2]?.();
    return use ? { tool: { name: use[0], input: use[1] } } : { text: "It is done." };
  };
  const printed = await cli.text("say", message);
  return { ...(calls.at(-1) as Call), printed };
}

async function approve(cli: Cli, command: string): Promise<string> {
  const printed = await cli.text("say", command);
  await cli.text("merge", /carrel merge (\d+)/.exec(printed)?.[1] ?? printed);
  return printed;
}

async function sitAlone(cli: Cli, voice: string): Promise<string> {
  cli.amend("casts/colloquy.yml", /^narrow: .*/m, `narrow: ${voice}`);
  return (await cli.say("/colloquy tally-alone Does mulch keep soil moist?")).reply?.id ?? "";
}

/** Theory was a lens, and Marlow came from elsewhere. Each has sat once, and is now an individual. */
let prepared: Cli;
let theorysSitting: string;
const seen: Record<string, string> = {};
const library = (): Cli => prepared.copy(chamber.server().env("anthropic"));

beforeAll(async () => {
  prepared = chamber.open(speaking);
  await approve(prepared, "/promote theory It should learn how I think");
  const marlow = { "SOUL.md": "You distrust a tidy figure.", "MEMORY.md": "- 2025-03-04 Ana keeps bees." };
  await prepared.text("voices", "import", folderOf(marlow), "--as", "Marlow", "--reason", "A colleague");
  await prepared.text("merge", "3");
  seen.early = (await prepared.run("say", "/promote theory Too soon")).stderr;
  seen.grant = (await prepared.run("say", "/grant theory write notes to take notes")).stderr;
  theorysSitting = await sitAlone(prepared, "theory");
  await sitAlone(prepared, "marlow");
  seen.marlow = chamber.calls("Marlow")[0]?.text ?? "";
  await prepared.say("/promote theory It has been sound");
  seen.proposal = await prepared.text("proposals", "4");
  await prepared.say("/promote marlow So has he");
  await prepared.text("merge", "4");
  await prepared.text("merge", "5");
}, 60_000);

test("a lens becomes a voice, and a voice an individual only on a track record", async () => {
  expect(seen.early).toContain("has no track record");
  expect(seen.grant).toContain("Name a role that can use tools");
  expect(seen.proposal).toContain("It has sat in 1 sitting of the colloquy");
  expect(prepared.git("ls-tree", "--name-only", "main", "lenses/theory.md")).toBe("");
  const [roll, portrait] = [
    await prepared.text("say", "/voices"),
    await prepared.text("say", "/voices Theory"),
  ];
  expect(roll).toMatch(/Individuals[\s\S]*marlow[\s\S]*theory[\s\S]*Voices[\s\S]*Lenses/);
  expect(portrait).toMatch(/an individual[\s\S]*no grant[\s\S]*sitting 1: Theory remembers a first thing/);
});

test("a persona from elsewhere is told that it is a new expression, and whose its memories are", () => {
  expect(seen.marlow).toMatch(/tidy figure[\s\S]*a new expression of the same work, not the same mind/);
  expect(seen.marlow).toMatch(/2025-03-04, inherited from .* of another system: 2025-03-04 Ana keeps bees/);
});

test("an individual answers with its charter and memory, and adopts another's lines by number, for itself alone", async () => {
  const cli = library();
  const call = await address(
    cli,
    "@marlow What does Theory know?",
    ["adopt_memory", { voice: "theory", lines: [1] }],
    ["read_memory", { voice: "theory" }],
    ["adopt_memory", { voice: "theory", lines: [1], into: "tally" }],
    ["adopt_memory", { voice: "theory", lines: [2, 9] }],
    ["adopt_memory", { voice: "theory", lines: [2] }],
  );
  expect(call.system).toContain("You distrust a tidy figure.");
  expect(call.messages[0]?.text).toContain("Marlow remembers a first thing.");
  expect(call.tools).toEqual([
    "consult_research",
    "look",
    "read_memory",
    "adopt_memory",
    "remember",
    "read",
    "holdings",
    "search",
    "query_map",
    "status",
  ]);
  expect(call.printed).toContain("Adopted 1 line from the memory of theory.");
  expect(cli.events("memory.adopted")).toMatchObject([
    { voice: "marlow", lines: [{ author: "theory", text: "Theory remembers a second thing." }] },
  ]);

  await cli.say("/colloquy tally-alone And clover?");
  expect(chamber.calls("Marlow").at(-1)?.text).toContain(
    "adopted from theory (written 2026-01-02): Theory remembers a second thing.",
  );
  const { calls, matched } = await cli.json("replay");
  expect([matched, await cli.json("check")]).toEqual([calls, { ok: true, faults: [] }]);

  await cli.say(`/withhold ${theorysSitting} private`);
  expect(await cli.text("say", "/voices marlow")).not.toContain("Theory remembers");
});

test("an individual adds to its own memory in a conversation, and that goes wherever her message goes", async () => {
  const cli = library();
  const lines = ["She has ten beds.", "They face north.", "I doubted the count."];
  const { text } = await address(
    cli,
    "@theory I have ten beds",
    ["remember", { lines: ["Too few."] }],
    ["remember", { lines }],
  );
  expect(text).toContain("must have 3 to 6");
  const [noted] = cli.events("memory.noted");
  expect(noted).toMatchObject({ voice: "theory", lines, actor: { name: "voice/theory" } });
  await address(
    cli,
    "@marlow Read it",
    ["read_memory", { voice: "theory" }],
    ["adopt_memory", { voice: "theory", lines: [5] }],
  );
  expect(await cli.text("say", "/voices marlow")).toContain("They face north.");
  await cli.say(`/withhold ${noted?.turn} private`);
  for (const voice of ["theory", "marlow"])
    expect(await cli.text("say", `/voices ${voice}`)).not.toContain("north");
});

test("a role that is no individual gets no memory, and cannot read one", async () => {
  const call = await address(library(), "What does Theory know?", ["read_memory", { voice: "theory" }]);
  expect(call.text).toContain("Refused. Only an individual");
  expect(call.text).not.toContain("remembers a");
});

test("shared drafts need both a grant and the token, which passes by hand-over", async () => {
  const cli = library();
  const write = (text: string): Use => ["write_draft", { name: "shared/plan", text }];
  expect((await cli.run("say", "/grant performer write shared to help")).stderr).toContain(
    "only an individual",
  );
  expect((await cli.run("say", "/token give tally Begin")).stderr).toContain("Only an individual");
  await approve(cli, "/grant theory write shared to draft");
  expect((await address(cli, "@theory Draft", write("Too soon"))).text).toContain("with the administrators");

  await cli.say("/token give theory Begin with the sampling");
  expect((await cli.run("say", "/token give marlow Also")).stderr).toContain("The token is with theory");
  const handOver = (to: string): Use => ["hand_over_token", { to, note: "The figures are unchecked." }];
  const first = await address(
    cli,
    "@theory Draft",
    ...[write("Ten beds"), handOver("performer"), handOver("marlow"), write("Too late"), handOver("marlow")],
  );
  expect(first.text).toContain("left you this note: Begin with the sampling");
  expect(first.printed).toContain("Handed the token to marlow");

  const second = await address(
    cli,
    "@marlow Go on",
    ["read_shared_draft", { name: "shared/plan" }],
    write("Ungranted"),
  );
  expect(second.text).toMatch(
    /theory left you this note: The figures[\s\S]*Ten beds[\s\S]*no grant to write/,
  );

  await approve(cli, "/grant marlow write shared to draft");
  await address(cli, "@marlow Go on", write("Nine beds"), [
    "write_draft",
    { name: "shared/plan", text: "After it was taken" },
    () => cli.say("/token take back Enough"),
  ]);
  expect(cli.events("draft.written").map(({ path }) => cli.git("show", `record:${path}`))).toEqual([
    "Ten beds",
    "Nine beds",
  ]);
  expect(cli.events("token.passed").map(({ to }) => to)).toEqual(["theory", "marlow", null]);
  expect(await cli.text("say", "/token")).toMatch(/Nobody holds[\s\S]*theory handed it to marlow/);
}, 60_000);

test("the governance check refuses a voice that has a lens's name", async () => {
  const cli = library();
  cli.git("switch", "-c", "twofold");
  mkdirSync(join(cli.dir, "voices/user"));
  writeFileSync(join(cli.dir, "voices/user/voice.yml"), "name: User\nfor: x\nmodel: opus\n");
  cli.git("add", "voices");
  cli.git("commit", "-m", "Add a voice");
  cli.git("switch", "main");
  const opened = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(cli.time) }));
  const verdict = await governanceCheck(
    await submissionOf(opened, cli.git("rev-parse", "twofold"), true),
    [],
  );
  await opened.close();
  expect(verdict).toMatchObject({
    passed: false,
    remarks: [expect.stringContaining("both a lens and a voice")],
  });
});
