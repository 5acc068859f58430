import { beforeAll, expect, test } from "vitest";
import type { LocalModels } from "../../../src/base/local-models/models.ts";
import type { Maintained } from "../../../src/features/upkeep/maintain.ts";
import { Cli } from "../../support/cli.ts";
import { NOTES } from "../../support/stage.ts";
import { call, connected } from "../../surfaces/mcp/client.ts";

const TOPICS = [
  /moist|damp/i,
  /nitrogen/i,
  /falconry/i,
  /aunt|relative/i,
  /insomnia|sleepless/i,
  /ferry/,
  /prime/,
  /cello/,
  /rates/,
];
const HASHES = { embedder: "e".repeat(64), reranker: "f".repeat(64) };

let library: Cli;

beforeAll(async () => {
  library = await Cli.holding(NOTES);
});

/** A library with scripted models, and every text that they were given. */
function open(): { cli: Cli; embedded: string[]; reranked: string[]; models: Required<LocalModels> } {
  const [embedded, reranked]: [string[], string[]] = [[], []];
  const vectorOf = (text: string): Float32Array =>
    Float32Array.from([...TOPICS.map((topic) => (topic.test(text) ? 3 : 0)), 0.5]);
  const models: Required<LocalModels> = {
    embedding: {
      ...{ name: "embedder", sha256: HASHES.embedder, multilingual: false },
      async embed(texts) {
        embedded.push(...texts);
        return texts.map(vectorOf);
      },
    },
    reranker: {
      ...{ name: "reranker", sha256: HASHES.reranker, multilingual: false },
      async score(_, texts) {
        reranked.push(...texts);
        return texts.map((text) => (text.includes("cheapest") ? 10 : -10));
      },
    },
    entailment: undefined,
  };
  const cli = library.fork();
  cli.localModels = models;
  return { cli, embedded, reranked, models };
}

async function found(cli: Cli, ...args: string[]): Promise<string[]> {
  return (await cli.json<{ hits: { name: string }[] }>("search", ...args)).hits.map(({ name }) => name);
}

test("a search finds a paraphrase, nothing for what is not held, keeps to --work, and writes nothing", async () => {
  const { cli, embedded, reranked } = open();
  const head = cli.git("rev-parse", "record");
  expect(await found(cli, "retaining dampness")).toEqual(["mulch.md"]);
  expect(embedded).toContainEqual(expect.stringMatching(/^Mulch in dry summers\nMulch keeps/));
  expect(await found(cli, "medieval falconry")).toEqual([]);
  expect(await found(cli, "retaining dampness", "--work", "clover.md")).toEqual([]);
  expect(await found(cli, "clover dampness")).toHaveLength(2);
  expect(await cli.json("search", "clover dampness")).toMatchObject({ models: HASHES });
  [embedded.length, reranked.length] = [0, 0];
  expect(await found(cli, "Was ist mit dem Mulch und dem Clover?")).toHaveLength(2);
  expect([embedded, reranked]).toEqual([[], []]);
  expect(cli.git("rev-parse", "record")).toBe(head);
});

test("neither model reads what a comment hides across several passages", async () => {
  const { cli, embedded, reranked } = open();
  const hidden = "Mulch is unseen here. ".repeat(150);
  await cli.add({ "diary.md": `# Diary\n\nMulch came.\n\n<div hidden>\n\n${hidden}\n\n</div>\n` }, "--merge");
  await found(cli, "mulch");
  expect(reranked).toContainEqual(expect.stringContaining("Mulch came"));
  expect([...embedded, ...reranked].join()).not.toContain("unseen");
});

test("a turn embeds its backlog only behind the reply, says so, and names the models in a manifest", async () => {
  const { cli } = open();
  expect(await cli.text("say", "What does mulch do to soil?")).toContain("2 passages have no embedding yet");
  expect(cli.lastManifest("embeddings")).toMatchObject({ codec: "embedding/v1" });
  const { reranker } = cli.localModels ?? {};
  expect(await cli.text("say", "Is mulch or clover the cheapest?")).not.toContain("no embedding");
  expect(cli.git("grep", "-l", reranker?.sha256 ?? "", "record", "--", "calls/manifests")).not.toBe("");
  expect(cli.git("grep", "-h", "-A3", '"models"', "record", "--", "calls/manifests")).toContain(
    HASHES.embedder,
  );
  const calls = cli.events("call.made").length;
  expect(await cli.json("replay")).toMatchObject({ calls, matched: calls });
  expect(await cli.json("check")).toMatchObject({ ok: true });
});

test("a vector finds no withheld or personal turn, and no retracted work", async () => {
  const { cli, reranked } = open();
  await cli.say("My aunt has a secret.");
  await cli.say("Insomnia kept me up.");
  const queries = ["a relative", "sleepless", "dampness"];
  const all = async (): Promise<string[][]> => {
    const names: string[][] = [];
    for (const query of queries) names.push(await found(cli, query));
    return names;
  };
  expect(await all()).toEqual([["t1"], ["t3"], ["mulch.md"]].map((names) => expect.arrayContaining(names)));
  await cli.say("/withhold t1 It is private\n/personal insomnia @ada");
  await cli.say("/retract mulch.md It was wrong");
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  for (const { number } of proposals) await cli.json("merge", String(number));
  reranked.length = 0;
  expect(await all()).toEqual([[], [], []]);
  await found(cli, "holdings match this question");
  expect(reranked.join()).not.toMatch(/aunt|insomnia/i);
});

test("an assistant cannot learn a masked name by searching for its like", async () => {
  const { cli } = open();
  await cli.add({ "diary.md": "# Diary\n\nInsomnia follows chocolate.\n" }, "--merge");
  await cli.say("/personal insomnia @ada");
  expect(await found(cli, "sleepless", "--in", "store")).toEqual(["diary.md"]);
  await connected(cli, async (client) => {
    const holdings = async (query: string) => (await call(client, "search", { query })).holdings;
    expect(await holdings("sleepless")).toEqual([]);
    expect(await holdings("dampness")).toHaveLength(1);
    expect(await holdings("chocolate")).toMatchObject([{ text: expect.stringContaining("(personal)") }]);
  });
});

test("maintain says what an English model passed over", async () => {
  const { cli } = open();
  await cli.add({ "boden.md": "# Boden\n\nDer Boden ist mit dem Stroh nicht zu trocken.\n" }, "--merge");
  expect(await cli.text("maintain")).toMatch(
    /2 passages were embedded. 1 passage was passed over.*multilingual/,
  );
});

test("maintain finishes a large backlog, resumes after a failure, and adds no entry", async () => {
  const { cli, embedded, models } = open();
  const beds = Array.from({ length: 210 }, (_, n) => `## Bed ${n}\n\nBed number ${n} was dug in spring.`);
  await cli.add({ "beds.md": beds.join("\n\n") }, "--merge");
  expect((await cli.run("search", "dampness")).stderr).toContain("212 passages have no embedding yet");
  const chore = async (): Promise<unknown> => {
    const { chores }: Maintained = JSON.parse((await cli.run("--json", "maintain")).stdout);
    return chores.find(({ name }) => name === "embedding");
  };
  const { embedding } = models;
  if (!embedding) throw new Error("There is no embedder.");
  const { embed } = embedding;
  embedding.embed = (texts, of) =>
    embedded.length > 100 ? Promise.reject(new Error("No memory")) : embed(texts, of);
  expect(await chore()).toMatchObject({ outcome: "failed", summary: expect.stringContaining("No memory") });
  embedding.embed = embed;
  expect(await chore()).toMatchObject({ outcome: "done" });
  expect(await chore()).toMatchObject({ outcome: "not-due" });
  expect(new Set(embedded).size).toBe(embedded.length);
  expect(cli.events("chore.claimed").filter((claim) => claim.chore === "embedding")).toEqual([]);
  expect(await found(cli, "dampness")).toEqual(["mulch.md"]);
});

test("models that fail lose no turn, and it is said", async () => {
  const { cli, models } = open();
  await found(cli, "dampness");
  const fail = (): Promise<never> => Promise.reject(new Error("Its file is damaged"));
  Object.assign(models.embedding ?? {}, { embed: fail });
  Object.assign(models.reranker ?? {}, { score: fail });
  const { code, stdout, stderr } = await cli.run("search", "mulch clover");
  expect([code, stdout]).toEqual([0, expect.stringContaining("mulch.md")]);
  expect(stderr).toMatch(/by keyword alone.*damaged[\s\S]*not reranked/);
  expect(await cli.text("say", "What does mulch do to soil?")).toMatch(/by keyword alone.*damaged/);
});
