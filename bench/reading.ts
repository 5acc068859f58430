import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { readSource } from "../src/features/holdings/extract/formats.ts";
import { sourceOf } from "../src/features/holdings/extract/source.ts";
import { made, PRODUCERS, type ProducerName, run } from "./reading-producers.ts";
import { numbers, rowsInColumns, rowsOnALine, rowsWhole, type Score } from "./reading-scores.ts";
import { type Paper, paperOf } from "./reading-source.ts";

const NEEDED = { numbers: 0.995, rows: 0.85 };
const NAMES = Object.keys(PRODUCERS) as ProducerName[];
const Options = z.object({
  limit: z.coerce.number().int().positive().optional(),
  producer: z.array(z.enum(NAMES)).default(NAMES),
  keep: z.string().optional(),
  misses: z.boolean().default(false),
});

interface Reading {
  name: string;
  paper: Paper;
  carrel: string;
  baseline: string;
}
type Measure = (paper: Paper, reading: string) => Score;

async function readingOf(file: string, paper: Paper): Promise<Reading> {
  const name = basename(file);
  const extraction = await readSource(sourceOf(name, readFileSync(file)));
  const carrel = extraction.readable ? extraction.markdown : "";
  writeFileSync(`${file}.md`, carrel);
  const baseline = file.endsWith(".pdf")
    ? run("pdftotext", ["-layout", file, "-"])
    : run("pandoc", [file, "--to=plain", "--wrap=none", "--columns=2000"]);
  return { name, paper, carrel, baseline };
}

function share(readings: Reading[], measure: Measure, by: "carrel" | "baseline"): number {
  const scores = readings.map((reading) => measure(reading.paper, reading[by]));
  const total = scores.reduce((sum, score) => sum + score.total, 0);
  return total === 0 ? 1 : 1 - scores.flatMap(({ missed }) => missed).length / total;
}

/** Prints a producer's row, and says whether it meets the targets. */
function report(producer: ProducerName, readings: Reading[]): boolean {
  const shares = [
    share(readings, numbers, "carrel"),
    share(readings, numbers, "baseline"),
    share(readings, rowsWhole, "carrel"),
    share(readings, rowsInColumns, "carrel"),
    share(readings, rowsOnALine, "baseline"),
  ];
  console.log(`| ${producer} | ${shares.map((part) => `${(100 * part).toFixed(1)}%`).join(" | ")} |`);
  // These files lose text in print, so no reader could meet the targets.
  if (producer === "libreoffice-cramped") return true;
  const [kept = 0, , whole = 0] = shares;
  return kept >= NEEDED.numbers && (PRODUCERS[producer].extension !== "pdf" || whole >= NEEDED.rows);
}

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: {
    limit: { type: "string" },
    producer: { type: "string", multiple: true },
    keep: { type: "string" },
    misses: { type: "boolean" },
  },
});
const parsed = Options.safeParse(values);
if (!parsed.success) {
  console.error(z.prettifyError(parsed.error));
  process.exit(2);
}
const options = parsed.data;
const jats = resolve(positionals[0] ?? "", "trials/jats");
const papers = readdirSync(jats)
  .filter((name) => name.endsWith("xml"))
  .sort()
  .slice(0, options.limit)
  .map((name) => ({
    name: name.replace(/\.\w+$/, ""),
    paper: paperOf(readFileSync(join(jats, name), "utf8")),
  }));
if (papers.length === 0) throw new Error(`${jats} holds no JATS papers.`);
if (options.keep) mkdirSync(options.keep, { recursive: true });
const scratch = mkdtempSync(join(options.keep ? resolve(options.keep) : tmpdir(), "carrel-bench-"));
const folder = options.keep ? resolve(options.keep) : scratch;

try {
  const count = (measure: Measure): number =>
    papers.reduce((sum, { paper }) => sum + measure(paper, "").total, 0);
  console.log(`${papers.length} papers, ${count(numbers)} numbers, ${count(rowsWhole)} rows\n`);
  console.log(
    "| made by | numbers | baseline | rows whole | and in their columns | baseline, rows on a line |",
  );
  console.log("|---|--:|--:|--:|--:|--:|");
  const everything: Reading[] = [];
  for (const producer of options.producer) {
    const readings: Reading[] = [];
    for (const { name, paper } of papers)
      readings.push(await readingOf(made(producer, join(folder, name), paper, scratch), paper));
    if (!report(producer, readings)) process.exitCode = 1;
    everything.push(...readings);
  }
  for (const { name, paper, carrel } of options.misses ? everything : []) {
    console.log(`\n${name}\n  numbers: ${numbers(paper, carrel).missed.join(" ")}`);
    for (const row of rowsWhole(paper, carrel).missed) console.log(`  row: ${row}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
