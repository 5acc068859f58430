import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { Maintained } from "../../../src/features/upkeep/maintain.ts";
import { Cli, fileOf } from "../../support/cli.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { consulting, FACT, material, NOTES, roleOf, USUAL } from "../../support/stage.ts";

/** It has the meaning of the note on mulch, and none of its words. */
const PARAPHRASE = "retaining dampness";
const UNRELATED = "medieval falconry";
const TOPICS = [/moist|damp/i, /nitrogen/i, /falconry/i];

let library: Cli;
let server: ModelServer;
let question: string;

beforeAll(async () => {
  library = await Cli.holding(NOTES);
  library.amend("carrel.yml", /^# embeddings:\n#(.*)\n#(.*)/m, "embeddings:\n$1\n$2");
});

beforeEach(async () => {
  question = PARAPHRASE;
  server = await startModelServer((call) =>
    ({ ...USUAL, performer: consulting(question, `${FACT} [S1].`) })[roleOf(call)](call),
  );
  server.embedder = (texts) => texts.map((text) => [...TOPICS.map((topic) => (topic.test(text) ? 3 : 0)), 1]);
});

afterEach(async () => {
  await server.close();
  expect(server.rejections).toEqual([]);
});

const open = (): Cli => library.copy(server.env("openai"));
const sent = (): string[] => server.embedded.flatMap(({ input }) => input);
const callsOf = (role: string): string[] =>
  server.calls.filter((call) => roleOf(call) === role).map(material);

async function found(cli: Cli, ...args: string[]): Promise<string[]> {
  return (await cli.json<{ hits: { name: string }[] }>("search", ...args)).hits.map(({ name }) => name);
}

/** A library whose holdings have their vectors, from one search. */
async function embedded(): Promise<Cli> {
  const cli = open();
  await found(cli, "straw");
  return cli;
}

describe("the librarian, with embeddings", () => {
  test("is shown a paraphrase; that is recorded, and replays with the server gone", async () => {
    const cli = await embedded();
    const { reply } = await cli.say("What keeps a bed from drying?");
    expect(await cli.text("show", reply.citations[0] ?? "")).toContain(FACT);
    expect(cli.events("retrieval.made")).toMatchObject([
      { keywords: [expect.any(String)], shortfall: null },
      { turn: "t1", floor: 0.4, keywords: [], near: [{ similarity: 1 }], shortfall: null },
    ]);
    expect(cli.events("texts.embedded")).toMatchObject([
      { of: "passages", texts: 2, outcome: "complete" },
      { of: "queries", texts: 1 },
      { of: "queries", texts: 1, turn: "t1", tokens: { input: Math.ceil(PARAPHRASE.length / 4) } },
    ]);

    await server.close();
    const elsewhere = cli.copy();
    const calls = cli.events("call.made").length;
    expect(await elsewhere.json("replay")).toMatchObject({ calls, matched: calls });
    expect(await elsewhere.json("check")).toMatchObject({ ok: true });
    expect(await elsewhere.text("usage")).toContain("embeddings");
  });

  test("is not called when no keyword matches and nothing reaches the floor", async () => {
    question = UNRELATED;
    const cli = await embedded();
    await cli.say("Tell me about hawks.");
    expect(callsOf("librarian")).toEqual([]);
    expect(callsOf("performer").at(-1)).toBe("No holdings match this question.");
    expect(cli.events("retrieval.made").slice(1)).toMatchObject([
      { keywords: [], near: [], shortfall: null },
    ]);
  });

  test("goes on by keyword when the service fails, and the reply says so", async () => {
    question = "mulch soil";
    const cli = await embedded();
    server.embedder = () => ({ status: 402 });
    expect(await cli.text("say", "What does mulch do?")).toContain("by keyword alone");
    expect(callsOf("librarian")).toEqual([expect.stringContaining(FACT)]);
    expect(cli.events("retrieval.made").slice(1)).toMatchObject([{ near: [], shortfall: "failed" }]);
    expect(cli.events("finding.raised")).toMatchObject([
      { kind: "keywords-only", message: expect.stringContaining("no credit") },
    ]);
  });

  test("waits for a slow service only so long in all, and the turn is answered", async () => {
    question = "mulch soil";
    const cli = await embedded();
    const { embedder } = server;
    server.embedder = (texts) => sleep(1200).then(() => embedder(texts));
    cli.amend("carrel.yml", /^ +floor: 0.4/m, "$&\n   wait-seconds: 1");
    const shown = await cli.text("say", "What does mulch do?");
    expect(shown).toContain(FACT);
    expect(shown).toMatch(/by keyword alone.*more than 1 second/);
    expect(cli.events("texts.embedded").at(-1)).toMatchObject({ outcome: "failed" });

    // Each request is within the limit, and the two together are not.
    await cli.add({ "rain.md": "# Rain\n\nIt rained.\n" }, "--merge");
    cli.amend("carrel.yml", "wait-seconds: 1", "wait-seconds: 2");
    expect((await cli.run("search", "rain")).stderr).toMatch(/by keyword alone.*more than 2 seconds/);
  });

  test("embeds a small backlog behind the reply, and not before it", async () => {
    question = "mulch soil";
    const cli = open();
    expect(await cli.text("say", "What does mulch do?")).toContain("2 passages have no embedding yet");
    expect(cli.events("retrieval.made")).toMatchObject([{ near: [], shortfall: "backlog" }]);
    expect(cli.events("texts.embedded")).toMatchObject([{ of: "passages", texts: 2, turn: "t1" }]);
  });

  test("does not spend on a backlog the tokens that the reply needs", async () => {
    question = "mulch soil";
    const cli = open();
    const beds = Array.from(
      { length: 100 },
      (_, n) => `# Bed ${n}\n\n${`Row ${n} was dug in spring. `.repeat(20)}`,
    );
    await cli.add({ "beds.md": beds.join("\n\n") }, "--merge");
    cli.amend("carrel.yml", /turn: \d+/, "turn: 20000");
    const shown = await cli.text("say", "What does mulch do?");
    expect(shown).toContain(FACT);
    expect(shown).toContain("passages have no embedding yet");
    expect(sent()).toEqual([]);
  });

  test("sends nothing when it is offline", async () => {
    const cli = open();
    await cli.json("--model", "offline", "say", "What does mulch do to soil?");
    expect(await found(cli, "--model", "offline", "mulch", "--in", "store")).toEqual(["mulch.md"]);
    expect(sent()).toEqual([]);
  });
});

describe("search, with embeddings", () => {
  test("is off until carrel.yml names a model", async () => {
    const cli = open();
    cli.amend("carrel.yml", /^embeddings:\n.*\n.*/m, "");
    expect(await found(cli, PARAPHRASE)).toEqual([]);
    expect([sent(), cli.events("retrieval.made")]).toEqual([[], []]);
  });

  test("fuses both rankings, on a compatible server too, and keeps to the floor", async () => {
    const cli = library.copy(server.env("compatible"));
    cli.amend("carrel.yml", "openai:text-embedding-3-small", "compatible:small");
    const queries = fileOf("queries.txt", `${PARAPHRASE}\nclover roots straw dampness\n${UNRELATED}\n`);
    const results = await cli.json<{ hits: { name: string }[] }[]>("search", "--batch", queries);
    expect(results.map(({ hits }) => hits.map(({ name }) => name))).toEqual([
      ["mulch.md"],
      ["mulch.md", "clover.md"],
      [],
    ]);
    expect(await found(cli, "--model", "offline", "clover roots straw dampness")).toEqual([
      "clover.md",
      "mulch.md",
    ]);
    cli.amend("carrel.yml", "floor: 0.4", "floor: 0.09");
    expect(await found(cli, UNRELATED)).toHaveLength(2);
  });

  test("pays once for a text, through a rebuilt index, and again only when the cache is deleted", async () => {
    const cli = open();
    for (const [deleted, texts] of [
      ["nothing", 3],
      ["index", 3],
      ["embeddings", 6],
    ] as const) {
      rmSync(join(cli.env.CARREL_HOME ?? "", deleted), { recursive: true, force: true });
      expect(await found(cli, PARAPHRASE)).toEqual(["mulch.md"]);
      expect(sent()).toHaveLength(texts);
    }
  });

  test("sends no turn, hidden text, personal matter or retracted source", async () => {
    const cli = open();
    const diary = "# Nights\n\nInsomnia kept me up in March.\n\n# Days\n\n<!-- unseen words --> It rained.\n";
    await cli.add({ "diary.md": diary }, "--merge");
    await cli.json("--model", "offline", "say", "My aunt has a secret.");
    await cli.say("/withhold t1 It is private\n/personal insomnia @ada");
    await cli.say("/retract clover.md It was wrong");
    const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
    for (const { number } of proposals) await cli.json("merge", String(number));
    expect(await found(cli, "insomnia and dampness", "--in", "store")).toEqual(["diary.md", "mulch.md"]);
    await cli.say("What keeps a bed from drying?", "c1");
    expect(sent()).toEqual(
      expect.arrayContaining(["(personal) and dampness", expect.stringContaining("It rained")]),
    );
    expect(sent().join()).not.toMatch(/insomnia|March|unseen|aunt|nitrogen/i);
  });

  test("sends a text once, however often it stands among the queries and the holdings", async () => {
    const cli = open();
    await cli.add(
      { "one.md": "# A\n\nIt rained.\n\n# B\n\nIt snowed.\n", "two.md": "# A\n\nIt rained.\n" },
      "--merge",
    );
    await cli.json("search", "--batch", fileOf("queries.txt", "straw\nstraw\n"));
    await cli.json("search", "straw");
    expect(sent().filter((text) => /rained|^straw$/.test(text))).toHaveLength(2);
    expect(new Set(sent()).size).toBe(sent().length);
  });

  test("counts against the budgets, and stops at them", async () => {
    const cli = open();
    await found(cli, PARAPHRASE);
    cli.amend("carrel.yml", "day: 6000000", "day: 20");
    const { stdout, stderr } = await cli.run("search", "straw");
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("Straw"),
      expect.stringContaining("budgets.day"),
    ]);
    expect(sent()).not.toContain("straw");
  });

  test.each([
    ["too few vectors", { body: { data: [] } }, "one usable vector"],
    ["something else", { body: { hello: true } }, "no reply that Carrel could read"],
    ["vectors of another size", [[1, 2]], "not all of one size"],
  ])("says so when the server sends %s", async (_, reply, words) => {
    const cli = open();
    await found(cli, PARAPHRASE);
    server.embedder = () => reply;
    const { code, stdout, stderr } = await cli.run("search", "straw");
    expect([code, stdout, stderr]).toEqual([
      0,
      expect.stringContaining("Straw"),
      expect.stringContaining(words),
    ]);
  });

  test("leaves a large backlog to maintain, which resumes after a failure", async () => {
    const cli = open();
    const sections = Array.from(
      { length: 210 },
      (_, n) => `## Bed ${n}\n\nBed number ${n} was dug in spring.`,
    );
    await cli.add({ "beds.md": sections.join("\n\n") }, "--merge");
    expect((await cli.run("search", PARAPHRASE)).stderr).toContain("212 passages have no embedding yet");
    expect(sent()).toEqual([]);

    const chore = async (): Promise<unknown> => {
      const { chores }: Maintained = JSON.parse((await cli.run("--json", "maintain")).stdout);
      return chores.find(({ name }) => name === "embedding");
    };
    const { embedder } = server;
    server.embedder = (texts) => (server.embedded.length === 2 ? { status: 400 } : embedder(texts));
    expect(await chore()).toMatchObject({
      outcome: "failed",
      summary: expect.stringContaining("148 passages"),
    });
    expect(await chore()).toMatchObject({ outcome: "done", summary: "148 passages were embedded." });
    expect(await chore()).toMatchObject({ outcome: "not-due" });
    expect(await found(cli, PARAPHRASE)).toEqual(["mulch.md"]);
  });
});
