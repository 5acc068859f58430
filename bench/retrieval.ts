import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { z } from "zod";
import manifest from "../package.json" with { type: "json" };
import { THIS_MACHINE } from "../src/base/core/machine.ts";
import { localModels, modelsFolder } from "../src/base/local-models/installed.ts";
import { plainFts } from "./retrieval-baseline.ts";
import { linesOf } from "./role-trial.ts";

const CARREL = fileURLToPath(new URL(`../${manifest.bin.carrel}`, import.meta.url));
const DEPTH = 10;
/** The dialogues on which the models' weights were chosen. */
const TUNED_ON = ["conv-26", "conv-41"];

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: {
    keep: { type: "string" },
    only: { type: "string" },
    every: { type: "string", default: "1" },
    "held-out": { type: "boolean" },
  },
});
const hasModels = Boolean(localModels(THIS_MACHINE).embedding);

const Turn = z.object({ id: z.string(), actor: z.string(), text: z.string() });
const Question = z.object({ question: z.string(), evidence: z.array(z.string()) });
const Abstract = z.object({ doc_id: z.int(), title: z.string(), abstract: z.array(z.string()) });
const Claim = z.object({ claim: z.string(), cited_doc_ids: z.array(z.int()) });
const Results = z.array(z.object({ hits: z.array(z.object({ name: z.string() })) }));

interface Scored {
  baseline: number;
  words: number;
  models: number;
  /** The part of its set under which it is also reported. */
  part: string;
}

/** The distinct names that each query finds, without the models and with them, all by the built CLI. */
function searched(folder: string, fill: string[], scope: string, queries: string[]): string[][][] {
  const carrel = (models: string, ...args: string[]): string =>
    execFileSync(process.execPath, [CARREL, "--json", ...args], {
      env: { PATH: process.env.PATH, CARREL_HOME: join(folder, "..", "home"), CARREL_MODELS: models },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: ["ignore", "pipe", "inherit"],
    });
  const [none, installed, batch] = [
    `${folder}-no-models`,
    modelsFolder(THIS_MACHINE),
    `${folder}-queries.txt`,
  ];
  writeFileSync(batch, queries.map((query) => query.replace(/\s+/g, " ")).join("\n"));
  if (!existsSync(folder)) {
    carrel(none, "init", folder);
    carrel(none, "-C", folder, ...fill);
  }
  if (hasModels) carrel(installed, "-C", folder, "maintain");
  return (hasModels ? [none, installed] : [none]).map((models) => {
    const printed = carrel(
      models,
      "-C",
      folder,
      "search",
      "--batch",
      batch,
      "--in",
      scope,
      "--limit",
      `${DEPTH}`,
    );
    return Results.parse(JSON.parse(printed)).map(({ hits }) => [...new Set(hits.map(({ name }) => name))]);
  });
}

function sampled<Item>(items: Item[]): Item[] {
  return items.filter((_, i) => i % Number(values.every) === 0);
}

function recall(found: string[], relevant: Set<string>): number {
  return found.filter((name) => relevant.has(name)).length / relevant.size;
}

function ndcg(found: string[], relevant: Set<string>): number {
  const gain = (names: string[]): number =>
    names.reduce((sum, name, rank) => sum + (relevant.has(name) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(found) / gain([...relevant].slice(0, DEPTH));
}

function dialogue(folder: string, name: string, scratch: string): Scored[] {
  const file = join(folder, `${name}.turns.jsonl`);
  const questions = sampled(
    linesOf(join(folder, `${name}.questions.jsonl`), Question).filter(({ evidence }) => evidence.length > 0),
  );
  const queries = questions.map(({ question }) => question);
  const texts = linesOf(file, Turn).map(({ id, actor, text }) => ({ name: id, text: `${actor}: ${text}` }));
  const [plain, [words, models]] = [
    plainFts(texts, queries),
    searched(join(scratch, name), ["import", file], "transcript", queries),
  ];
  return questions.map(({ evidence }, i) => ({
    baseline: recall(plain[i] ?? [], new Set(evidence)),
    words: recall(words?.[i] ?? [], new Set(evidence)),
    models: recall(models?.[i] ?? [], new Set(evidence)),
    part: TUNED_ON.includes(name) ? "tuned on" : "held out",
  }));
}

function locomo(folder: string, scratch: string): Scored[] {
  return readdirSync(folder)
    .flatMap((file) => /^(.*)\.turns\.jsonl$/.exec(file)?.[1] ?? [])
    .filter((name) => !(values["held-out"] && TUNED_ON.includes(name)))
    .flatMap((name) => dialogue(folder, name, scratch));
}

function scifact(folder: string, scratch: string): Scored[] {
  const isHeldOut = ({ cited_doc_ids: [first = 0] }: z.infer<typeof Claim>): boolean => first % 2 === 1;
  const claims = sampled(
    linesOf(join(folder, "claims.jsonl"), Claim).filter((claim) => !values["held-out"] || isHeldOut(claim)),
  );
  const queries = claims.map(({ claim }) => claim);
  const texts = linesOf(join(folder, "corpus.jsonl"), Abstract).map(({ doc_id, title, abstract }) => ({
    name: `${doc_id}.md`,
    text: `# ${title}\n\n${abstract.join(" ")}\n`,
  }));
  const notes = join(scratch, "abstracts");
  mkdirSync(notes, { recursive: true });
  for (const { name, text } of texts) writeFileSync(join(notes, name), text);
  const [plain, [words, models]] = [
    plainFts(texts, queries),
    searched(join(scratch, "scifact"), ["add", notes, "--merge"], "store", queries),
  ];
  return claims.map((claim, i) => {
    const relevant = new Set(claim.cited_doc_ids.map((id) => `${id}.md`));
    const score = (found: string[][] = []): number => ndcg(found[i] ?? [], relevant);
    return {
      baseline: score(plain),
      words: score(words),
      models: score(models),
      part: isHeldOut(claim) ? "held out" : "tuned on",
    };
  });
}

function mean(cases: Scored[], side: Exclude<keyof Scored, "part">): number {
  return cases.reduce((sum, one) => sum + one[side], 0) / cases.length;
}

const SETS = [
  { folder: "locomo", what: "LoCoMo, recall@10", needed: { words: 0.8, models: 0.86 }, measure: locomo },
  { folder: "scifact", what: "SciFact, nDCG@10", needed: { words: 0.71, models: 0.74 }, measure: scifact },
];

const data = resolve(process.env.INIT_CWD ?? ".", positionals[0] ?? "");
const sets = SETS.filter(
  ({ folder }) => existsSync(join(data, folder)) && folder === (values.only ?? folder),
);
if (sets.length === 0) {
  console.error(
    `${data} has neither locomo/ nor scifact/. docs/development/benchmarks.md says what they hold.`,
  );
  process.exit(2);
}
const scratch = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "carrel-bench-"));
mkdirSync(scratch, { recursive: true });
try {
  console.log(
    "| | queries | plain FTS5 | Carrel, no models | with models | needed |\n|---|--:|--:|--:|--:|--:|",
  );
  for (const { folder, what, needed, measure } of sets) {
    const all = measure(join(data, folder), scratch);
    for (const part of ["held out", "tuned on"]) {
      const cases = all.filter((one) => one.part === part);
      if (cases.length === 0) continue;
      const [baseline, words, models] = [
        mean(cases, "baseline"),
        mean(cases, "words"),
        mean(cases, "models"),
      ];
      const isMissed = part === "held out" && (words < needed.words || (hasModels && models < needed.models));
      const figures = [
        baseline.toFixed(3),
        words.toFixed(3),
        hasModels ? models.toFixed(3) : "not installed",
      ];
      const target =
        part === "held out"
          ? `${needed.words.toFixed(2)}; ${needed.models}${isMissed ? ": MISSED" : ""}`
          : "";
      console.log(`| ${[`${what}, ${part}`, cases.length, ...figures, target].join(" | ")} |`);
      if (isMissed) process.exitCode = 1;
    }
  }
} finally {
  if (!values.keep) rmSync(scratch, { recursive: true, force: true });
}
