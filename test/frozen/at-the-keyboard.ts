import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Said } from "../../src/features/conversation/say.ts";
import { CRAWL_CHORE } from "../../src/features/custody/crawl/chore.ts";
import type { Findings } from "../../src/features/findings/list.ts";
import { maintain } from "../../src/features/upkeep/maintain.ts";
import { runtimeOn } from "../../src/features.ts";
import { openLibrary } from "../../src/kernel/library/locate.ts";
import { localWorker, sessionIn } from "../../src/kernel/operations/session.ts";
import { folder } from "../base/git/scratch.ts";
import { catalogues, crossrefWork } from "../features/holdings/identify/catalogues.ts";
import { THREE } from "../features/sittings/council-script.ts";
import { type Changes, upgradeTo } from "../features/upgrade/later.ts";
import { type Cli, fileOf, folderOf } from "../support/cli.ts";
import { NOTES, QUESTION } from "../support/stage.ts";
import { benchFor } from "../support/workbench.ts";
import { call, connected } from "../surfaces/mcp/client.ts";
import { approve, mergeAll } from "./approving.ts";
import { chorus, council, cue, refusing, roundtable, speaking, type Use } from "./cast.ts";
import { withHerSources } from "./with-her-sources.ts";

/** How long this part of its life takes. */
export const AT_THE_KEYBOARD_MS = 2 * 86_400_000;

/** No command can make a chore break off, so the real scheduler is handed a crawl that does. */
async function breakOffTheCrawl({ dir, env, time }: Cli): Promise<void> {
  const library = await openLibrary(dir, runtimeOn({ env, now: () => new Date(time) }));
  const crawl = { ...CRAWL_CHORE, run: () => Promise.reject(new Error("The disk was unplugged.")) };
  await maintain(localWorker(await sessionIn(library)), { chores: [crawl] });
  await library.close();
}

/** The first part of the library's life, in a folder. Each step builds on those before it. */
export function atTheKeyboard(cli: Cli): void {
  async function sayWith(message: string, ...uses: Use[]): Promise<void> {
    cue.uses = uses;
    await cli.say(message);
  }

  test("holdings", async () => {
    await cli.json("init", ".");
    await cli.add(
      { ...NOTES, "rumour.md": "# A rumour\n\nMoonlight ripens the café’s marrows.\n" },
      "--merge",
    );
    await approve(cli, "/correct clover.md year 2019 It was undated");
    await approve(cli, "/retract rumour.md It was invented");
  });

  test("conversation", async () => {
    const { conversation, reply } = await cli.say(QUESTION);
    await cli.say(`/score ${reply?.id} 80 It leaves out the depth`, conversation);
    await approve(cli, "/draft as mulching", conversation);
    await cli.say("/hostile-review", conversation);
    await cli.say("/retry", conversation);
    await cli.say("/template default auditor.every=1 to audit each turn", conversation);
    await cli.say("/swap performer haiku to save tokens", conversation);
    await approve(cli, "Frost causes cracks. Tea correlates biscuits. Straw correlates slugs.", conversation);
    await cli.say("/pause", conversation);
    const aside = await cli.say("/aside The gate’s code is on the shed.", conversation);
    await cli.say(`/withhold ${/t\d+/.exec(aside.turn)?.[0]} It is private`, conversation);
  });

  test("what is left out", async () => {
    await cli.say(`${QUESTION}\u{E0068}\u{E0069} My API key: ${"x1".repeat(12)}`);
    await cli.json("verify", "Mulch keeps soil moist.");
  });

  test("the map", async () => {
    await cli.say("Rain causes rust. Wind correlates dust.");
    await cli.say("/drop 5 It is too vague\n/renumber 4 after 1 It belongs with frost");
    await mergeAll(cli);
    await cli.say("/reconsider 5 On second thoughts");
    await mergeAll(cli);
    await approve(cli, "/node tea alias chai");
    await approve(
      cli,
      "/propose operator precedes definition: It comes first; test: Is it earlier?; because: Order is not cause; nearest: causes",
    );
  });

  test("sittings", async () => {
    cue.seats = refusing;
    await cli.run("say", THREE);
    cue.seats = council;
    await cli.say("/reconvene");
    await cli.say("/decide sitting 1: Straw, on the lower bed only.");
    cue.seats = refusing;
    await cli.run("say", THREE);
    await cli.say("/adjourn I have heard enough");
    cue.seats = roundtable;
    await cli.say(`/roundtable watercooler with=chora ${QUESTION}`);
    cue.seats = chorus;
    await cli.say(`/chorus ${QUESTION}`);
    await cli.say("/grove plant Is straw enough?");
    await cli.say("/chorus tending");
    await cli.say("/grove prune 2 It is obvious");
  });

  test("voices and grants", async () => {
    const lens = folderOf({ "map-maker.md": "# Map maker\n\nYou look for the edges.\n" });
    await cli.json("lenses", "import", lens, "--reason", "From a colleague");
    await mergeAll(cli);
    cue.seats = speaking;
    await cli.say(`/colloquy tally-alone ${QUESTION}`);
    await approve(cli, "/promote tally It has been sound");
    await sayWith(
      "@tally What does Wren know?",
      ["read_memory", { voice: "wren" }],
      ["adopt_memory", { voice: "wren", lines: [1] }],
      ["remember", { lines: ["She has ten beds.", "They face north.", "I doubted the count."] }],
    );
    await cli.say("/token give tally Begin with the sampling");
    await approve(cli, "/grant performer write notes execute greet `echo hello` for 2 days to keep notes");
    await sayWith(
      "Take a note.",
      ["write_draft", { name: "notes/straw", text: "Buy straw." }],
      ["run_command", { name: "greet" }],
      ["write_draft", { name: "elsewhere/straw", text: "Buy straw." }],
    );
    await cli.say("/revoke all The note is taken");
  });

  test("findings", async () => {
    cli.amend("carrel.yml", "# burst: { findings: 5, turns: 10 }", "burst: { findings: 1, turns: 10 }");
    await cli.json("findings");
    cue.uses = [["merge", { proposal: 1 }]];
    await cli.say("Is that so?");
    await cli.say("/finding 1 fixed It was asked again");
  });

  test("what she lets out", async () => {
    await cli.say("/share mulch.md It is no secret");
    cli.amend("roles.yml", /( {2}assistant:\n.*\n.*)exchange,/, "$1exchange, transcript,");
    await connected(
      cli,
      async (client) => void (await call(client, "search", { query: "mulch", in: "transcript" })),
    );
  });

  test("an upgrade", async () => {
    const later: Changes = { "prompts/librarian.md": (text) => `${text}\nBe brief.\n` };
    cli.amend("prompts/librarian.md", /$/, "\nBe thorough.\n");
    cli.amend("prompts/scribe.md", /^/, "Take care.\n\n");
    await upgradeTo(cli, {
      ...later,
      "prompts/scribe.md": (text) => `${text}\nBe brief.\n`,
      "legend.yml": (text) => text.replace("symbol: ↑", "symbol: ⇑"),
      "templates/novel.yml": () => "version: 1\nfor: Trying.\nroles:\n  performer:\n    model: novel\n",
    });
    cli.amend("prompts/librarian.md", "\nBe thorough.\n", "");
    cli.amend("prompts/scribe.md", "Take care.\n\n", "");
    await upgradeTo(cli, later, { merge: true });
  });

  test("an evidence table", async () => {
    await cli.json("--model", "offline", "tabulate", "mulch; depth", "--works", "mulch.md");
    await cli.say("/cell mulch.md; depth; 5 cm");
  });

  describe("with her sources", () => withHerSources(cli));

  test("what she brings from elsewhere", async () => {
    const said = { id: "1", conversation: "old", actor: "Researcher", at: "2020-03-04T05:06:07Z" };
    await cli.json(
      "import",
      fileOf("chats.jsonl", JSON.stringify({ ...said, text: "I dug the first bed." })),
    );
    const edges = folderOf({ "1_._20200304T050607Z_._leek_._SUBSET_._onion.txt": "" });
    await cli.json("map", "import", edges, "--reason", "From my old map");
    const voice = folderOf({
      "SOUL.md": "You doubt a tidy figure.\n",
      "MEMORY.md": "2025-03-04: It rained.\n",
    });
    await cli.json("voices", "import", voice, "--as", "marlow", "--reason", "An old colleague");
    await mergeAll(cli);
  });

  test("tidying the map", async () => {
    await approve(cli, "Compost raises yield. Sleet causes cracks. Thaw undoes frost.");
    const map = await cli.map();
    const [older, newer] = ["frost", "sleet"].map((name) =>
      Number(map.find(({ subject }) => subject === name)?.seq),
    );
    await approve(cli, `/renumber ${newer} after 2 It belongs there`);
    await approve(cli, `/supersede ${older} with 2~1 It was sleet`);
    await approve(cli, '/node yield label "Crop yield"\n/node compost dewey 631.875\n/node thaw hanzi 融');
    await approve(cli, "/same-node leek onion They are grown alike");
    const amendment = {
      kind: "operator",
      name: "catalyses",
      reads: "catalyses",
      symmetric: false,
      edges: [],
    };
    const grounds = { definition: "Speeds it up.", test: "Is it unchanged?", because: "It is no cause." };
    await sayWith("Add an operator.", ["propose_amendment", { ...amendment, ...grounds, nearest: "causes" }]);
    await mergeAll(cli);
  });

  test("other set-ups", async () => {
    const { turn } = await cli.json<Said>("say", QUESTION, "--template", "brainstorm");
    await cli.json("--model", "offline", "say", `/retry ${/t\d+/.exec(turn)?.[0]}`);
    await cli.json("say", QUESTION, "--set", "performer.model=offline");
    cue.once.performer = [() => ({ text: "Hello.", usage: { input: 900, cacheWritten: 800, output: 2 } })];
    await cli.say("Hello.");
    await cli.run("say", "/drop 999\n/tags");
    cue.seats = () => {
      cue.seats = speaking;
      return { text: "Not in the form." };
    };
    await cli.say(`/colloquy tally-alone ${QUESTION}`);
    cue.seats = () => {
      cue.seats = speaking;
      return { tool: { name: "read", input: { work: "mulch.md" } } };
    };
    await cli.say(`/colloquy tally-alone ${QUESTION}`);
  });

  test("the workbench", async () => {
    const { findings } = await cli.json<Findings>("findings", "--peek");
    const bench = await benchFor(cli);
    cue.once.performer = [() => ({ cut: "Mulch, so far, is" })];
    const sent = await bench.post("/say", { text: QUESTION, submission: "one" });
    const responses = [
      sent,
      await bench.post(`${new URL(sent.url).pathname}/name`, { name: "On mulch" }),
      await bench.post("/findings/seen", { findings: String(findings.find((one) => one.new)?.number) }),
    ];
    await bench.close();
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  test("migration and upkeep", async () => {
    await cli.json("mirror", "--backup", join(folder(), "backup.git"), "--copy", join(folder(), "copy"));
    await cli.json("drill");
    await cli.json("mirror", "--forget", "copy");
    await breakOffTheCrawl(cli);
    await cli.json("maintain");
    await approve(cli, "/migrate json 2 to try it");
    await cli.json("maintain");
    await approve(cli, "/migrate abandon It has been tried");
  });

  describe("with look-ups", () => {
    const crossref = catalogues();
    test("upkeep on a later night", async () => {
      crossref.replies = [crossrefWork({ volume: "12" })];
      Object.assign(cli.env, crossref.env);
      cli.time = new Date(Date.parse(cli.time) + AT_THE_KEYBOARD_MS).toISOString();
      cli.amend("carrel.yml", "look-ups: false", "look-ups: true");
      await cli.json("maintain");
      await mergeAll(cli);
      cli.amend("carrel.yml", "look-ups: true", "look-ups: false");
    });
  });
}
