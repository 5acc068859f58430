import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import manifest from "../package.json" with { type: "json" };
import { plainFts } from "./retrieval-baseline.ts";
import { linesOf } from "./role-trial.ts";

const CARREL = fileURLToPath(new URL(`../${manifest.bin.carrel}`, import.meta.url));
const DEPTH = 10;

const Turn = z.object({ id: z.string(), actor: z.string(), text: z.string() });
const Question = z.object({ question: z.string(), evidence: z.array(z.string()) });
const Abstract = z.object({ doc_id: z.int(), title: z.string(), abstract: z.array(z.string()) });
const Claim = z.object({ claim: z.string(), cited_doc_ids: z.array(z.int()) });
const Results = z.array(z.object({ hits: z.array(z.object({ name: z.string() })) }));

interface Scored {
  baseline: number;
  carrel: number;
  /** The part of its set under which it is also reported. */
  part: string;
}

/** Founds a library, fills it with one command, and gives the distinct names that each query finds, all by the built CLI. */
function searched(scratch: string, fill: string[], scope: string, queries: string[]): string[][] {
  const folder = mkdtempSync(join(scratch, "run-"));
  const carrel = (...args: string[]): string =>
    execFileSync(process.execPath, [CARREL, "--json", ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH, CARREL_HOME: join(folder, "home") },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    });
  const batch = join(folder, "queries.txt");
  writeFileSync(batch, queries.map((query) => query.replace(/\s+/g, " ")).join("\n"));
  carrel("init", "library");
  carrel("-C", "library", ...fill);
  const printed = carrel("-C", "library", "search", "--batch", batch, "--in", scope, "--limit", `${DEPTH}`);
  return Results.parse(JSON.parse(printed)).map(({ hits }) => [...new Set(hits.map(({ name }) => name))]);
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
  const questions = linesOf(join(folder, `${name}.questions.jsonl`), Question).filter(
    ({ evidence }) => evidence.length > 0,
  );
  const queries = questions.map(({ question }) => question);
  const texts = linesOf(file, Turn).map(({ id, actor, text }) => ({ name: id, text: `${actor}: ${text}` }));
  const [plain, found] = [
    plainFts(texts, queries),
    searched(scratch, ["import", file], "transcript", queries),
  ];
  return questions.map(({ evidence }, i) => ({
    baseline: recall(plain[i] ?? [], new Set(evidence)),
    carrel: recall(found[i] ?? [], new Set(evidence)),
    part: name,
  }));
}

function locomo(folder: string, scratch: string): Scored[] {
  return readdirSync(folder)
    .flatMap((file) => /^(.*)\.turns\.jsonl$/.exec(file)?.[1] ?? [])
    .flatMap((name) => dialogue(folder, name, scratch));
}

function scifact(folder: string, scratch: string): Scored[] {
  const claims = linesOf(join(folder, "claims.jsonl"), Claim);
  const queries = claims.map(({ claim }) => claim);
  const texts = linesOf(join(folder, "corpus.jsonl"), Abstract).map(({ doc_id, title, abstract }) => ({
    name: `${doc_id}.md`,
    text: `# ${title}\n\n${abstract.join(" ")}\n`,
  }));
  const notes = join(scratch, "abstracts");
  mkdirSync(notes);
  for (const { name, text } of texts) writeFileSync(join(notes, name), text);
  const [plain, found] = [
    plainFts(texts, queries),
    searched(scratch, ["add", notes, "--merge"], "store", queries),
  ];
  return claims.map(({ cited_doc_ids: ids }, i) => {
    const relevant = new Set(ids.map((id) => `${id}.md`));
    const part = (ids[0] ?? 0) % 2 === 1 ? "held out" : "tuned on";
    return { baseline: ndcg(plain[i] ?? [], relevant), carrel: ndcg(found[i] ?? [], relevant), part };
  });
}

function mean(cases: Scored[], side: "baseline" | "carrel"): number {
  return cases.reduce((sum, one) => sum + one[side], 0) / cases.length;
}

function row(what: string, cases: Scored[], needed: string): void {
  const figures = [mean(cases, "baseline"), mean(cases, "carrel")].map((figure) => figure.toFixed(3));
  if (cases.length > 0) console.log(`| ${[what, cases.length, ...figures, needed].join(" | ")} |`);
}

const SETS = [
  { folder: "locomo", what: "LoCoMo, recall@10", needed: 0.8, measure: locomo },
  { folder: "scifact", what: "SciFact, nDCG@10", needed: 0.71, measure: scifact },
];

const data = resolve(process.env.INIT_CWD ?? ".", process.argv[3] ?? "");
const sets = SETS.filter(({ folder }) => existsSync(join(data, folder)));
if (sets.length === 0) {
  console.error(
    `${data} has neither locomo/ nor scifact/. docs/development/benchmarks.md says what they hold.`,
  );
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
try {
  console.log("| | queries | plain FTS5 | Carrel | needed |\n|---|--:|--:|--:|--:|");
  for (const { folder, what, needed, measure } of sets) {
    const cases = measure(join(data, folder), scratch);
    const met = mean(cases, "carrel") >= needed;
    row(what, cases, `${needed.toFixed(2)}${met ? "" : ": MISSED"}`);
    for (const part of new Set(cases.map((one) => one.part)))
      row(
        `· ${part}`,
        cases.filter((one) => one.part === part),
        "",
      );
    if (!met) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
