import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { add } from "../src/features/holdings/add.ts";
import { folded } from "../src/features/holdings/extract/sections.ts";
import type { AddedFile } from "../src/features/holdings/intake/batch.ts";
import { runtimeOn } from "../src/features.ts";
import { foundLibrary } from "../src/kernel/library/found.ts";
import { sessionIn } from "../src/kernel/operations/session.ts";
import { throughput } from "./intake-throughput.ts";

const KINDS = ["doi", "arxiv", "isbn", "ssrn"] as const;
const NEEDED = { found: 0.95, titles: 0.85 };

const Known = z.string().nullable().default(null);
const Truth = z.object({
  file: z.string(),
  title: Known,
  doi: Known,
  arxiv: Known,
  isbn: Known,
  ssrn: Known,
});
type Truth = z.infer<typeof Truth>;
type Naming = (truth: Truth, place: number) => string;

const NAMINGS: Record<string, Naming> = {
  given: ({ file }) => file,
  meaningless: (_truth, place) => `file-${place + 1}.pdf`,
};

/** Adds the PDFs to a new library that has no model key and no look-ups. The results are in the order of `truths`. */
async function added(data: string, truths: Truth[], naming: Naming): Promise<(AddedFile | undefined)[]> {
  const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
  const inbox = join(scratch, "pdfs");
  try {
    mkdirSync(inbox);
    for (const [place, truth] of truths.entries())
      copyFileSync(join(data, "pdfs", truth.file), join(inbox, naming(truth, place)));
    const env = { PATH: process.env.PATH, CARREL_HOME: join(scratch, "cache") };
    const library = await foundLibrary(join(scratch, "library"), runtimeOn({ env, now: () => new Date() }));
    try {
      const { files } = await add(await sessionIn(library), [inbox]);
      return truths.map((truth, place) => files.find(({ name }) => name === naming(truth, place)));
    } finally {
      await library.close();
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function isRight(truth: Truth, kind: (typeof KINDS)[number], given: string): boolean {
  const alias = kind === "doi" && truth.arxiv ? `10.48550/arXiv.${truth.arxiv}` : null;
  return [truth[kind], alias].some((right) => right?.toLowerCase() === given.toLowerCase());
}

/** Prints the score and each miss, and says whether the targets are met. */
function report(naming: string, truths: Truth[], files: (AddedFile | undefined)[]): boolean {
  const identifiers = truths.flatMap((truth, place) =>
    KINDS.map((kind) => {
      const given = files[place]?.[kind] ?? null;
      const right = given !== null && isRight(truth, kind, given);
      return { file: truth.file, kind, wanted: truth[kind], given, right };
    }),
  );
  const titles = truths.flatMap(({ file, title: wanted }, place) => {
    const given = files[place]?.title ?? null;
    return wanted
      ? { file, kind: "title", wanted, given, right: folded(given ?? "") === folded(wanted) }
      : [];
  });
  const wrong = identifiers.filter(({ given, right }) => given && !right);
  const present = identifiers.filter(({ wanted }) => wanted);
  const share = (rows: { right: boolean }[]): number =>
    rows.filter(({ right }) => right).length / (rows.length || 1);
  const score = (rows: { right: boolean }[]): string =>
    `${rows.filter(({ right }) => right).length} of ${rows.length} (${Math.round(100 * share(rows))}%)`;

  console.log(`${truths.length} PDFs under ${naming} names`);
  console.log(
    `  wrong identifiers  ${wrong.length}\n  identifiers found  ${score(present)}\n  titles right       ${score(titles)}`,
  );
  for (const { file, kind, wanted, given, right } of new Set([...wrong, ...present, ...titles]))
    if (!right) console.log(`  ${file}: ${kind} is ${JSON.stringify(given)}, not ${JSON.stringify(wanted)}`);
  return wrong.length === 0 && share(present) >= NEEDED.found && share(titles) >= NEEDED.titles;
}

const data = resolve(process.env.INIT_CWD ?? ".", process.argv[3] ?? "");
const truthFile = join(data, "pdfs-truth.json");
if (!existsSync(truthFile)) {
  console.error(
    `There is no ${truthFile}. Run: npm run bench -- intake FOLDER, where FOLDER holds it and pdfs/.`,
  );
  process.exit(2);
}
const truths = z.array(Truth).parse(JSON.parse(readFileSync(truthFile, "utf8")));
for (const [name, naming] of Object.entries(NAMINGS))
  if (!report(name, truths, await added(data, truths, naming))) process.exitCode = 1;

const speed = throughput();
console.log(`${speed.notes} notes, at a load of ${speed.load.toFixed(1)}`);
console.log(`  git add and commit  ${speed.gitSeconds.toFixed(2)} s`);
console.log(
  `  carrel add --merge  ${speed.carrelSeconds.toFixed(2)} s, ${speed.ratio.toFixed(1)} times as long`,
);
for (const { notes, peakMib } of speed.memory)
  console.log(`Peak memory with ${notes} notes: ${Math.round(peakMib)} MiB`);
if (!speed.passed) process.exitCode = 1;
