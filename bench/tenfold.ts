import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { THIS_MACHINE } from "../src/base/core/machine.ts";
import { modelsFolder } from "../src/base/local-models/installed.ts";
import { gpt, gptConversation } from "../test/features/history/samples.ts";
import { CATALOGUE_WRITERS, type Listing } from "../test/support/catalogue-files.ts";
import { type Block, bytesOf, WRITERS } from "../test/support/documents.ts";
import { pdfOf } from "../test/support/pdf.ts";
import { type Cost, costOf } from "./process-cost.ts";

/** Measures the built command at a job's usual size and at ten times it: `tenfold [WORDS]` runs the jobs with those words. */

/** Ten times the job may cost this many times as much, once the cost of the least job is taken from both. */
const MOST_GROWTH = 15;
/** A smaller difference between two runs is noise. */
const NOISE = { cpuSeconds: 0.5, mib: 32 };
const NOUNS =
  "loam silt clay root water field trial yield frost seed depth wool salt river barley sheep hedge".split(
    " ",
  );
const VERBS = "raised lowered followed exceeded delayed matched".split(" ");
const CITED_WORKS = 200;

let seed = 1;
function anyOf(words: string[]): string {
  seed = (seed * 48271) % 2147483647;
  return words[seed % words.length] ?? "";
}

const times = <Value>(length: number, make: (at: number) => Value): Value[] =>
  Array.from({ length: Math.ceil(length) }, (_, at) => make(at));
const thing = (): string => `the ${anyOf(NOUNS)} of the ${anyOf(NOUNS)}`;
/** Twenty words. */
const sentence = (): string =>
  `In that year ${thing()} ${anyOf(VERBS)} ${thing()} by ${seed % 90} parts in a hundred.`;
const prose = (words: number): string => times(words / 20, sentence).join(" ");
const surname = (at: number): string =>
  `Qu${String(at).replace(/\d/g, (digit) => "aeioulmnrs".charAt(Number(digit)))}ll`;
const title = (at: number): string => `The upland ledgers kept by the ${surname(at)} family`;

/** Each 500 words have a heading, a note, a list and a table. */
function paper(words: number): Block[] {
  const paragraph = (length: number): Block => ({ kind: "paragraph", inside: [prose(length)] });
  const cell = () => ({
    inside: [{ kind: "paragraph", inside: [anyOf(NOUNS)] } satisfies Block],
    columns: 1,
    rows: 1,
  });
  return times(words / 500, (): Block[] => [
    { kind: "heading", inside: [thing()] },
    {
      kind: "paragraph",
      inside: [prose(80), { look: "em", inside: [thing()] }, { look: "note", inside: [sentence()] }],
    },
    ...times(3, () => paragraph(120)),
    { kind: "numbers", items: times(2, () => [paragraph(20)]) },
    { kind: "table", rows: times(3, () => times(3, cell)) },
  ]).flat();
}

function listing(at: number): Listing {
  const [families, year] = [[surname(at), "Béa"], 1950 + (at % 70)];
  return {
    key: `key_${at}`,
    title: title(at),
    families,
    year,
    abstract: prose(160),
    note: "",
    tag: anyOf(NOUNS),
  };
}

type Files = Record<string, string | Buffer>;

const finding = (at: number): string =>
  `The trial enrolled ${at + 20} farmers in the parish of ${surname(at)}.`;

function works(length: number, words: number): Files {
  const text = (at: number): string =>
    `---\ntitle: ${title(at)}\nauthor: Mara ${surname(at)}\nyear: 2001\n---\n\n${finding(at)}\n\n${times(words / 100, () => prose(100)).join("\n\n")}\n`;
  return Object.fromEntries(times(length, (at) => [`held/${at}.md`, text(at)]));
}

/** A citation in each 100 words, and a reference for each 500. */
function manuscript(words: number): string {
  const cited = Math.ceil(words / 500);
  const paragraphs = times(
    words / 100,
    (at) => `${prose(80)} ${finding(at % cited).slice(0, -1)} (${surname(at % cited)}, 2001).`,
  );
  const references = times(cited, (at) => `${surname(at)}, M. (2001). ${title(at)}. Rural Ledgers.`);
  return ["# A thesis", ...paragraphs, "## References", ...references].join("\n\n");
}

interface Job {
  name: string;
  usual: number;
  unit: string;
  /** Those under `held/` are added to the library beforehand. */
  files(size: number): Files;
  command: string[];
  /** What the command prints when it has done the whole job. */
  done(size: number): RegExp;
  hasModel?: true;
}

const FORMATS = { docx: "Word", epub: "EPUB", html: "HTML", xml: "JATS", tex: "LaTeX" };
const CATALOGUES = { bib: "BibTeX", ris: "RIS", "csl.json": "CSL-JSON", rdf: "Zotero RDF" };
const adding = (name: string) => ({ command: ["add", `../${name}`, "--merge"], done: () => /1 shelved/ });

const JOBS: Job[] = [
  {
    name: "reading PDF",
    usual: 20,
    unit: "pages",
    files: (pages) => ({
      "a.pdf": pdfOf(
        times(pages, (at) => [...(at ? [] : [`# ${title(0)}`]), ...times(4, () => prose(100))].join("\n\n")),
      ),
    }),
    ...adding("a.pdf"),
  },
  ...Object.entries(FORMATS).map(([ending, name]) => ({
    name: `reading ${name}`,
    usual: 10_000,
    unit: "words",
    files: (words: number) => ({
      [`a.${ending}`]: bytesOf(WRITERS[ending as keyof typeof FORMATS](paper(words))),
    }),
    ...adding(`a.${ending}`),
  })),
  ...Object.entries(CATALOGUES).map(([ending, name]) => ({
    name: `importing ${name}`,
    usual: 1000,
    unit: "entries",
    files: (entries: number) => ({
      [`a.${ending}`]: CATALOGUE_WRITERS[ending as keyof typeof CATALOGUES](times(entries, listing)),
    }),
    ...adding(`a.${ending}`),
    done: (entries: number) => new RegExp(`: ${entries} new`),
  })),
  {
    name: "importing a ChatGPT export",
    usual: 100,
    unit: "conversations",
    files: (length) => {
      const messages = () =>
        times(10, (at) => gpt(at % 2 ? "assistant" : "user", [prose(at % 2 ? 200 : 20)]));
      return {
        "a.json": JSON.stringify(times(length, (at) => gptConversation(`g${at}`, title(at), messages()))),
      };
    },
    command: ["--json", "import", "../a.json"],
    done: (length) => new RegExp(`"turns": ?${10 * length}\\b`),
  },
  {
    name: "embedding",
    usual: 5,
    unit: "papers",
    files: (length) => works(length, 4000),
    command: ["maintain"],
    done: () => /[1-9][\d,]* passages were embedded\.\s*$/m,
    hasModel: true,
  },
  {
    name: "tabulating",
    usual: 20,
    unit: "papers",
    files: (length) => works(length, 4000),
    command: ["--json", "tabulate", "sample size; dose; duration", "--works", "all"],
    done: (length) => new RegExp(`"works": ?${length}\\b`),
  },
  {
    name: "checking a manuscript",
    usual: 10_000,
    unit: "words",
    files: (words) => ({ ...works(CITED_WORKS, 500), "a.md": manuscript(words) }),
    command: ["verify", "--file", "../a.md"],
    done: (words) =>
      new RegExp(
        `\\b${Math.ceil(words / 100)
          .toLocaleString("en")
          .replace(",", ",?")}\\b`,
      ),
  },
];

if (!existsSync("/proc/self/status")) throw new Error("This benchmark reads /proc, and so needs Linux.");
const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
const CARREL = resolve("bin/carrel.js");
const ENV = { PATH: process.env.PATH, HOME: scratch };
const founded = join(scratch, "founded");

async function measured(job: Job, size: number): Promise<Cost> {
  const folder = mkdtempSync(join(scratch, "job-"));
  const library = join(folder, "library");
  const carrel = (args: string[], env = {}) =>
    costOf([CARREL, ...args], library, { ...ENV, CARREL_HOME: join(folder, "home"), ...env });
  cpSync(founded, library, { recursive: true });
  for (const [name, content] of Object.entries(job.files(size))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  if (existsSync(join(folder, "held"))) await carrel(["add", "../held", "--merge"]);
  // The other chores are done first, with no model.
  if (job.hasModel) await carrel(["maintain"]);
  const { output, ...cost } = await carrel(
    job.command,
    job.hasModel && { CARREL_MODELS: modelsFolder(THIS_MACHINE) },
  );
  const advice = job.hasModel ? " It needs `carrel models install`." : "";
  if (!job.done(size).test(output))
    throw new Error(`The job "${job.name}" was not done.${advice}\n${output.slice(0, 2000)}`);
  rmSync(folder, { recursive: true });
  return cost;
}

try {
  mkdirSync(founded);
  await costOf([CARREL, "init", "."], founded, { ...ENV, CARREL_HOME: join(scratch, "home") });
  console.log(
    "| job | usual size | seconds | at ten times | MiB | at ten times | growth of CPU time | growth of memory |",
  );
  console.log("|---|---|--:|--:|--:|--:|--:|--:|");
  for (const job of JOBS.filter(({ name }) => name.includes(process.argv[3] ?? ""))) {
    const least = await measured(job, 1);
    const usual = await measured(job, job.usual);
    const tenfold = await measured(job, 10 * job.usual);
    const growths = (["cpuSeconds", "mib"] as const).map(
      (cost) => Math.max(tenfold[cost] - least[cost], 0) / Math.max(usual[cost] - least[cost], NOISE[cost]),
    );
    const cells = [
      job.name,
      `${job.usual.toLocaleString("en")} ${job.unit}`,
      ...[usual, tenfold].map(({ seconds }) => seconds.toFixed(1)),
      ...[usual, tenfold].map(({ mib }) => mib.toFixed(0)),
      ...growths.map((growth) => growth.toFixed(1)),
    ];
    console.log(`| ${cells.join(" | ")} |`);
    if (Math.max(...growths) > MOST_GROWTH) process.exitCode = 1;
  }
  console.log(`\nA growth may be ${MOST_GROWTH} at most. Load: ${loadavg()[0]?.toFixed(1)}.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
