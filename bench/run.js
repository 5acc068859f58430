// Runs one benchmark, or all of them: `node bench/run.js [NAME] DATA_FOLDER [options]`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Whether each reads the data folder. */
const BENCHMARKS = {
  retrieval: true,
  "large-search": true,
  trials: true,
  verifier: true,
  "verifier-paraphrase": true,
  replies: true,
  scribe: true,
  questions: true,
  disagreements: true,
  intake: true,
  reading: true,
  highlights: true,
  throughput: true,
  catalogue: false,
  tenfold: false,
  workbench: false,
  map: false,
  frontier: false,
  sittings: false,
  scale: false,
};
const USAGE = `Usage: npm run bench -- DATA_FOLDER                  runs them all
       npm run bench -- NAME [DATA_FOLDER] [options]  runs one of ${Object.keys(BENCHMARKS).join(", ")}
docs/development/benchmarks.md says what the data folder holds.`;

const root = fileURLToPath(new URL("..", import.meta.url));
const given = process.argv.slice(2);
const names = Object.hasOwn(BENCHMARKS, given[0]) ? [given.shift()] : Object.keys(BENCHMARKS);
const lacksData = names.some((name) => BENCHMARKS[name]) && !existsSync(given[0] ?? "");
if (lacksData || (names.length > 1 && given.length > 1)) {
  console.error(USAGE);
  process.exit(2);
}

// Inside the package, because Carrel finds its skeleton by looking upward.
const folder = mkdtempSync(join(root, ".build-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

const missed = [];
for (const name of names) {
  // Node 20 cannot run TypeScript as it is.
  const outfile = join(folder, `${name}.js`);
  await build({
    absWorkingDir: root,
    entryPoints: [`bench/${name}.ts`],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    logLevel: "error",
  });
  console.log(`\n## ${name}\n`);
  if (spawnSync(process.execPath, [outfile, name, ...given], { stdio: "inherit" }).status !== 0)
    missed.push(name);
}
if (missed.length > 0) {
  console.error(`\nMissed a target, or failed: ${missed.join(", ")}.`);
  process.exitCode = 1;
}
