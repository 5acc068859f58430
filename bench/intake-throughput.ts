import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";

const ROUNDS = 3;
const NOTES = 1000;
const MOST_TIMES_GIT = 20;
const WORDS =
  "loam silt clay root water drains holds slowly field trial yield frost seed depth the of in and".split(" ");
const GIT = [
  "-c",
  "user.name=Bench",
  "-c",
  "user.email=bench@localhost",
  "-c",
  "commit.gpgsign=false",
  "-c",
  "gc.auto=0",
];

export interface Throughput {
  notes: number;
  /** Medians. */
  gitSeconds: number;
  carrelSeconds: number;
  ratio: number;
  /** The peak resident memory of Carrel's own process, by the size of the batch. */
  memory: { notes: number; peakMib: number }[];
  load: number;
  passed: boolean;
}

/** Times the built `carrel add --merge`, start-up included, against `git add` and `git commit`. Run it from the package's root. */
export function throughput(batches: number[] = [250, 4000]): Throughput {
  const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
  try {
    const notes = notesIn(scratch, NOTES);
    const rounds = Array.from({ length: ROUNDS }, () => ({
      git: plainGit(scratch, notes),
      ...carrel(scratch, notes),
    }));
    const gitSeconds = median(rounds.map(({ git }) => git));
    const carrelSeconds = median(rounds.map(({ seconds }) => seconds));
    const memory = [
      { notes: NOTES, peakMib: median(rounds.map(({ peakMib }) => peakMib)) },
      ...batches.map((size) => ({ notes: size, peakMib: carrel(scratch, notesIn(scratch, size)).peakMib })),
    ].sort((a, b) => a.notes - b.notes);
    const ratio = carrelSeconds / gitSeconds;
    return {
      notes: NOTES,
      gitSeconds,
      carrelSeconds,
      ratio,
      memory,
      load: loadavg()[0] ?? 0,
      passed: ratio <= MOST_TIMES_GIT,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Notes of about 2 KB, the same on every run. */
export function notesIn(scratch: string, size: number): string {
  const folder = mkdtempSync(join(scratch, "notes-"));
  let seed = 1;
  const word = (): string => {
    seed = (seed * 48271) % 2147483647;
    return WORDS[seed % WORDS.length] ?? "";
  };
  for (let note = 1; note <= size; note++) {
    const body = Array.from({ length: 5 }, () => `${Array.from({ length: 75 }, word).join(" ")}.`);
    writeFileSync(join(folder, `note-${note}.md`), `# Field note ${note}\n\n${body.join("\n\n")}\n`);
  }
  return folder;
}

function plainGit(scratch: string, notes: string): number {
  const cwd = mkdtempSync(join(scratch, "git-"));
  execFileSync("git", ["init", "--quiet"], { cwd });
  cpSync(notes, cwd, { recursive: true });
  const start = performance.now();
  execFileSync("git", [...GIT, "add", "."], { cwd });
  execFileSync("git", [...GIT, "commit", "--quiet", "-m", "Add notes"], { cwd });
  return (performance.now() - start) / 1000;
}

function carrel(scratch: string, notes: string): { seconds: number; peakMib: number } {
  const folder = mkdtempSync(join(scratch, "carrel-"));
  const [cwd = "", probe = "", peak = ""] = ["library", "probe.cjs", "peak"].map((name) =>
    join(folder, name),
  );
  mkdirSync(cwd);
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  // No keys: a model's time is not what is measured.
  const env = { PATH: process.env.PATH, HOME: folder, CARREL_HOME: join(folder, "home") };
  const run = (...args: string[]): void => {
    const command = ["--require", probe, resolve("bin/carrel.js"), ...args];
    const { status, stderr } = spawnSync(process.execPath, command, {
      cwd,
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) throw new Error(`carrel ${args[0]} failed: ${stderr}`);
  };
  run("init", ".");
  const start = performance.now();
  run("add", notes, "--merge");
  return { seconds: (performance.now() - start) / 1000, peakMib: Number(readFileSync(peak, "utf8")) / 1024 };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}
