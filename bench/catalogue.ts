import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Cite } from "@citation-js/core";
import "@citation-js/plugin-bibtex";

/** Times the built `carrel add --merge` of a large BibTeX file, beside parsing it and committing one file an entry. */

const ENTRIES = 5000;
const MOST_SECONDS = 60;
const WORDS =
  "loam silt clay root water drains holds slowly field trial yield frost seed depth wool salt".split(" ");

let seed = 1;
function words(length: number): string {
  return Array.from({ length }, () => {
    seed = (seed * 48271) % 2147483647;
    return WORDS[seed % WORDS.length];
  }).join(" ");
}

function entry(number: number): string {
  return `@article{quill_${number},
	title = {The {Upland} ${words(8)}},
	author = {Quill${words(1)}, Mara and M{\\"u}ller, J{\\"o}rg and van Loam, Ann},
	journal = {Rural Ledgers},
	volume = {${number % 90}},
	number = {${number % 4}},
	pages = {${number}--${number + 9}},
	year = {${1950 + (number % 70)}},
	month = mar,
	${number % 3 > 0 ? `doi = {10.5555/ledger.${number}},` : ""}
	keywords = {${words(1)}, ${words(2)}},
	abstract = {${words(150)}.},
}
`;
}

function seconds(work: () => void): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
try {
  const [file = "", library = "", plain = ""] = ["library.bib", "library", "plain"].map((name) =>
    join(scratch, name),
  );
  const text = Array.from({ length: ENTRIES }, (_, at) => entry(at + 1)).join("\n");
  writeFileSync(file, text);
  const env = { PATH: process.env.PATH, HOME: scratch, CARREL_HOME: join(scratch, "home") };
  const run = (cwd: string, program: string, ...args: string[]): string =>
    execFileSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
  const carrel = (...args: string[]): string =>
    run(library, process.execPath, resolve("bin/carrel.js"), ...args);
  for (const folder of [library, plain]) mkdirSync(folder);
  run(plain, "git", "init");
  carrel("init", ".");

  const baseline = seconds(() => {
    for (const [at, item] of new Cite(text, {
      forceType: "@biblatex/text",
      generateGraph: false,
    }).data.entries())
      writeFileSync(join(plain, `${at}.json`), JSON.stringify(item));
    run(plain, "git", "add", ".");
    run(plain, "git", "-c", "user.name=Bench", "-c", "user.email=bench@localhost", "commit", "-m", "Add");
  });
  const first = seconds(() => carrel("add", file, "--merge"));
  const again = seconds(() => carrel("add", file, "--merge"));
  const { total } = JSON.parse(carrel("--json", "holdings")) as { total: number };
  console.log("| | seconds | needed |\n|---|--:|--:|");
  console.log(`| Citation.js, \`git add\` and \`git commit\` | ${baseline.toFixed(1)} | |`);
  console.log(`| \`carrel add --merge\` | ${first.toFixed(1)} | under ${MOST_SECONDS} |`);
  console.log(`| the same again | ${again.toFixed(1)} | under ${MOST_SECONDS} |`);
  console.log(`\n${total} works from ${ENTRIES} entries. Load: ${loadavg()[0]?.toFixed(1)}.`);
  if (total !== ENTRIES || Math.max(first, again) >= MOST_SECONDS) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
