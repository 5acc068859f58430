import { join } from "node:path";
import { test } from "vitest";
import { CRAWL_CHORE } from "../../src/features/custody/crawl/chore.ts";
import { maintain } from "../../src/features/upkeep/maintain.ts";
import { runtimeOn } from "../../src/features.ts";
import { openLibrary } from "../../src/kernel/library/locate.ts";
import { localWorker, sessionIn } from "../../src/kernel/operations/session.ts";
import { folder } from "../base/git/scratch.ts";
import { THREE } from "../features/sittings/council-script.ts";
import { upgradeTo } from "../features/upgrade/later.ts";
import { type Cli, folderOf } from "../support/cli.ts";
import { NOTES, QUESTION } from "../support/stage.ts";
import { call, connected } from "../surfaces/mcp/client.ts";
import { chorus, council, cue, refusing, roundtable, speaking, type Use } from "./cast.ts";

/** No command can make a chore break off, so the real scheduler is handed a crawl that does. */
async function breakOffTheCrawl({ dir, env, time }: Cli): Promise<void> {
  const library = await openLibrary(dir, runtimeOn({ env, now: () => new Date(time) }));
  const crawl = { ...CRAWL_CHORE, run: () => Promise.reject(new Error("The disk was unplugged.")) };
  await maintain(localWorker(await sessionIn(library)), { chores: [crawl] });
  await library.close();
}

/** The first part of the library's life, in a folder. Each step builds on those before it. */
export function atTheKeyboard(cli: Cli): void {
  async function mergeAll(): Promise<void> {
    const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
    for (const { number } of proposals) await cli.json("merge", String(number), "--reason", "It is right");
  }

  async function approve(command: string, conversation?: string): Promise<void> {
    await cli.say(command, conversation);
    await mergeAll();
  }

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
    await approve("/correct clover.md year 2019 It was undated");
    await approve("/retract rumour.md It was invented");
  });

  test("conversation", async () => {
    const { conversation, reply } = await cli.say(QUESTION);
    await cli.say(`/score ${reply?.id} 80 It leaves out the depth`, conversation);
    await approve("/draft as mulching", conversation);
    await cli.say("/hostile-review", conversation);
    await cli.say("/retry", conversation);
    await cli.say("/template default auditor.every=1 to audit each turn", conversation);
    await cli.say("/swap performer haiku to save tokens", conversation);
    await approve("Frost causes cracks. Tea correlates biscuits. Straw correlates slugs.", conversation);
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
    await mergeAll();
    await cli.say("/reconsider 5 On second thoughts");
    await mergeAll();
    await approve("/node tea alias chai");
    await approve(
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
    await mergeAll();
    cue.seats = speaking;
    await cli.say(`/colloquy tally-alone ${QUESTION}`);
    await approve("/promote tally It has been sound");
    await sayWith(
      "@tally What does Wren know?",
      ["read_memory", { voice: "wren" }],
      ["adopt_memory", { voice: "wren", lines: [1] }],
      ["remember", { lines: ["She has ten beds.", "They face north.", "I doubted the count."] }],
    );
    await cli.say("/token give tally Begin with the sampling");
    await approve("/grant performer write notes execute greet `echo hello` for 2 days to keep notes");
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
    await upgradeTo(cli, { "prompts/librarian.md": (text) => `${text}\nBe brief.\n` }, { merge: true });
  });

  test("an evidence table", async () => {
    await cli.json("--model", "offline", "tabulate", "mulch; depth", "--works", "mulch.md");
    await cli.say("/cell mulch.md; depth; 5 cm");
  });

  test("migration and upkeep", async () => {
    await cli.json("mirror", "--backup", join(folder(), "backup.git"), "--copy", join(folder(), "copy"));
    await cli.json("drill");
    await cli.json("mirror", "--forget", "copy");
    await breakOffTheCrawl(cli);
    await cli.json("maintain");
    await approve("/migrate json 2 to try it");
    await cli.json("maintain");
    await approve("/migrate abandon It has been tried");
  });
}
