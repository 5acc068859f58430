// How long a search by meaning takes in a large library, and in how much memory.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { THIS_MACHINE } from "../src/base/core/machine.ts";
import { packagePath } from "../src/base/core/package-files.ts";
import { localModels, modelsFolder } from "../src/base/local-models/installed.ts";
import type { Embedder } from "../src/base/local-models/models.ts";
import { searchOf } from "../src/features/search/in-works.ts";
import { chance } from "../src/features/sittings/engine/sitting.ts";
import { runtimeOn } from "../src/features.ts";
import type { Library } from "../src/kernel/library/library.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { localSource } from "../src/kernel/search/embeddings/vector-source.ts";
import { Vectors } from "../src/kernel/search/embeddings/vectors.ts";
import { questionsOf } from "./trials-questions.ts";

const PASSAGES_PER_PAPER = 50;
const PASSAGE_CHARACTERS = 700;
const SEEDS = 100;
const QUERIES = 21;
const NEEDED = { milliseconds: 1000, mebibytes: 1536 };
const SAY_PEAK = `data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))`;

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: { passages: { type: "string", default: "100000" }, keep: { type: "string" } },
});
const data = resolve(process.env.INIT_CWD ?? ".", positionals[0] ?? "");
const { embedding, reranker } = localModels(THIS_MACHINE);
if (!embedding || !reranker || !existsSync(join(data, "trials"))) {
  console.error("This needs DATA_FOLDER/trials, and the models that `carrel models install` fetches.");
  process.exit(2);
}
const root = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "carrel-bench-"));
const folder = join(root, `library-${values.passages}`);
const env = {
  PATH: process.env.PATH,
  CARREL_HOME: join(root, "home"),
  CARREL_MODELS: modelsFolder(THIS_MACHINE),
};
const random = chance("large-search", "all");
const papers = join(data, "trials", "papers");
const sentences = readdirSync(papers)
  .flatMap((name) => readFileSync(join(papers, name), "utf8").split(/(?<=\.) |\n/))
  .filter((sentence) => /^[A-Z][^|<]{60,300}\.$/.test(sentence));
const sentence = (): string => sentences[Math.floor(random() * sentences.length)] ?? "";

/** The built command, in a new process. Gives its peak memory in MiB. */
function carrel(...args: string[]): number {
  const command = ["--import", SAY_PEAK, packagePath("bin", "carrel.js"), "--json", ...args];
  const { status, stderr } = spawnSync(process.execPath, command, {
    env,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  assert.equal(status, 0, stderr);
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

function shelve(): void {
  const notes = join(root, "notes");
  mkdirSync(notes, { recursive: true });
  const passage = (text = ""): string =>
    text.length >= PASSAGE_CHARACTERS ? text : passage(`${text}${sentence()} `);
  for (let paper = 0; paper < Number(values.passages) / PASSAGES_PER_PAPER; paper++) {
    const parts = Array.from(
      { length: PASSAGES_PER_PAPER },
      (_, part) => `## Part ${part}\n\n${passage()}\n`,
    );
    writeFileSync(join(notes, `${paper}.md`), `# ${sentence().slice(0, 100)}\n\n${parts.join("\n")}`);
  }
  carrel("init", folder);
  carrel("-C", folder, "add", notes, "--merge");
  rmSync(notes, { recursive: true });
}

/** The real model would take most of an hour, so a passage gets the real vector of some sentence, with noise. */
async function embed(library: Library, model: Embedder): Promise<number> {
  const seeds = await model.embed(Array.from({ length: SEEDS }, sentence), "passages");
  const madeUp = (): number[] =>
    Array.from(seeds[Math.floor(random() * SEEDS)] ?? [], (part) => part + (random() - 0.5) / 10);
  const real = localSource(library, model);
  // With a floor given, it leaves the real one to be worked out by the real model.
  const source = { ...real, floor: 1, passage: String, embed: async (texts: string[]) => texts.map(madeUp) };
  const vectors = new Vectors(library, "store", source);
  while (vectors.backlog() > 0) await vectors.fill(2000);
  return [...vectors.blocks().values()].reduce((sum, { scales }) => sum + scales.filter(Boolean).length, 0);
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

try {
  if (!existsSync(folder)) shelve();
  const queries = questionsOf(data, "tuning")
    .filter((_, i) => i % 10 === 0)
    .slice(0, QUERIES)
    .map(({ question }) => question);
  const library = await openLibrary(folder, runtimeOn({ env, now: () => new Date() }));
  const times: number[] = [];
  const passages = await embed(library, embedding);
  const search = await searchOf(library, assert.fail);
  for (const query of queries) times.push(await timed(() => search.seek(query, "store", 10)));
  await library.close();
  const warm = times.slice(1).sort((a, b) => a - b);
  const [median = 0, slowest = 0] = [warm[warm.length >> 1], warm.at(-1)];
  const cold = await timed(() => carrel("-C", folder, "search", queries[0] ?? "", "--in", "store"));
  writeFileSync(join(root, "queries.txt"), queries.join("\n"));
  const peak = carrel("-C", folder, "search", "--batch", join(root, "queries.txt"), "--in", "store");
  console.log(`| in ${passages.toLocaleString("en")} passages | | needed |\n|---|--:|--:|`);
  console.log(`| a warm search with reranking, median | ${median.toFixed(0)} ms | under 1,000 ms |`);
  console.log(`| the slowest of ${warm.length} | ${slowest.toFixed(0)} ms | |`);
  console.log(`| a cold command | ${cold.toFixed(0)} ms | |`);
  console.log(`| peak memory of a batch of searches | ${peak.toFixed(0)} MiB | under 1,536 MiB |`);
  if (median >= NEEDED.milliseconds || peak >= NEEDED.mebibytes) process.exitCode = 1;
} finally {
  if (!values.keep) rmSync(root, { recursive: true, force: true });
}
