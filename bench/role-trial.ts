// What the benchmarks of the roles share: their options, a scratch library, and the table.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { z } from "zod";
import { messageOf } from "../src/base/core/errors.ts";
import { sha256 } from "../src/base/core/hash.ts";
import { isConfigured } from "../src/base/providers/connect.ts";
import { runtimeOn } from "../src/features.ts";
import { foundLibrary } from "../src/kernel/library/found.ts";
import { OFFLINE, splitModel } from "../src/kernel/library/governance/binding.ts";
import type { Library } from "../src/kernel/library/library.ts";
import { type Session, sessionIn } from "../src/kernel/operations/session.ts";

export interface Trial {
  data: string;
  model: string;
  /** The most cases of each kind. */
  limit: number;
  /** More lines for the scratch library's carrel.yml. */
  settings: string;
  /** The values of the options that only this benchmark takes. */
  own: Record<string, string | undefined>;
}

export interface Row<Case> {
  what: string;
  cases: Case[];
  baseline(one: Case): boolean;
  carrel(one: Case): boolean;
  /** Percentages. A row without either is only reported. */
  least?: number;
  most?: number;
}

/** Runs a benchmark with the command line's options. Exit code 2 means that nothing was measured. */
export async function runTrial(
  measure: (trial: Trial) => Promise<void>,
  ownOptions: Record<string, string> = { limit: "N" },
): Promise<void> {
  try {
    await measure(trialFrom(process.argv.slice(3), Object.keys(ownOptions)));
  } catch (error) {
    const own = Object.entries(ownOptions).map(([name, value]) => `[--${name} ${value}]`);
    console.error(messageOf(error));
    console.error(
      `Usage: node bench/run.js ${process.argv[2]} DATA_FOLDER [--model PROVIDER:NAME] ${own.join(" ")} [--settings YAML]`,
    );
    process.exitCode = 2;
  }
}

function trialFrom(args: string[], ownOptions: string[]): Trial {
  const options = Object.fromEntries(
    ["model", "settings", ...ownOptions].map((name) => [name, { type: "string" } as const]),
  );
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { model = OFFLINE, limit, settings = "", ...own } = values;
  const provider = splitModel(model)?.provider;
  if (provider && !isConfigured(provider, { ...process.env, CARREL_HOME: "" }))
    throw new Error(`There is no key for ${provider}. docs/guide/choose-models.md says how to set one.`);
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit))
    throw new Error("--limit takes a whole number above zero.");
  const data = resolve(process.env.INIT_CWD ?? ".", positionals[0] ?? "");
  return { data, model, settings, own, limit: Number(limit ?? Number.POSITIVE_INFINITY) };
}

export function linesOf<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  if (!existsSync(file)) throw new Error(`There is no ${file}.`);
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return z.array(schema).parse(lines.map((line) => JSON.parse(line)));
}

/** The same sample on every run: the items whose text has the lowest seeded hash. */
export function sample<Item extends { text: string }>(items: Item[], size: number, seed = "1"): Item[] {
  return items
    .map((item) => ({ item, rank: sha256(`${seed} ${item.text}`) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, size)
    .map(({ item }) => item);
}

/** About half of all cases. Rules are tuned without looking at these. */
export function isHeldOut({ text }: { text: string }): boolean {
  return sha256(text) >= "8";
}

export async function inScratchLibrary<Result>(
  { settings }: Pick<Trial, "settings">,

  work: (session: Session, scratch: string) => Promise<Result>,
): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
  try {
    const env = { ...process.env, CARREL_HOME: join(scratch, "home") };
    const library = await foundLibrary(join(scratch, "library"), runtimeOn({ env, now: () => new Date() }));
    try {
      if (settings) await amendSettings(library, settings);
      return await work(await sessionIn(library), scratch);
    } finally {
      await library.close();
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Each key that is given takes the place of the library's own. */
async function amendSettings(library: Library, settings: string): Promise<void> {
  const path = join(library.repository.dir, "carrel.yml");
  writeFileSync(path, stringify({ ...parse(readFileSync(path, "utf8")), ...parse(settings) }));
  const author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"];
  await library.repository.git([...author, "commit", "--all", "--message", "Set up for a benchmark"]);
  await library.refresh();
}

/** Prints the table, and sets exit code 1 on a miss. The targets are those of `offline`, and bind no model. */
export function report<Case extends { text: string }>(
  { model }: Trial,
  baselineName: string,
  rows: Row<Case>[],
): void {
  console.log(
    `| | cases | ${baselineName} | \`${model}\` | held-out half | needed |\n|---|--:|--:|--:|--:|--:|`,
  );
  for (const { what, cases, baseline, carrel, least, most } of rows) {
    const share = percentOf(cases, carrel);
    const shares = [percentOf(cases, baseline), share, percentOf(cases.filter(isHeldOut), carrel)];
    const target = least ? `${least}% at least` : most !== undefined && `${most}% at most`;
    const needed = (model === OFFLINE && target) || "";
    const missed = needed !== "" && !(share >= (least ?? 0) && share <= (most ?? 100));
    const cells = shares.map((one) => (Number.isNaN(one) ? "" : `${one.toFixed(1)}%`));
    console.log(`| ${[what, cases.length, ...cells, missed ? `${needed}: MISSED` : needed].join(" | ")} |`);
    if (missed) process.exitCode = 1;
  }
}

function percentOf<Case>(cases: Case[], holds: (one: Case) => boolean): number {
  return (100 * cases.filter(holds).length) / cases.length;
}
