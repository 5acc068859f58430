import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const OUTPUT_BYTES = 64 * 1024;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Launch {
  run: string[];
  /** Put in the empty folder where it runs, which is removed afterwards. */
  files: { path: string; content: Buffer }[];
  path: string | undefined;
  /** Kills it, and all that it started. */
  signal: AbortSignal;
}

export interface Outcome {
  started: boolean;
  /** Null when it was killed. */
  code: number | null;
  output: string;
}

/** Runs a program with no shell, no input, and nothing of Carrel's environment but the `PATH`. It is not a sandbox. */
export async function runProgram({ files, ...launch }: Launch): Promise<Outcome> {
  const folder = mkdtempSync(join(tmpdir(), "carrel-run-"));
  try {
    for (const { path, content } of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return await runIn(folder, launch);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function runIn(
  folder: string,
  { run: [program = "", ...args], path, signal }: Omit<Launch, "files">,
): Promise<Outcome> {
  const grouped = process.platform !== "win32";
  const child = spawn(program, args, {
    cwd: folder,
    env: { PATH: path ?? process.env.PATH, HOME: folder, TMPDIR: folder, LANG: "C.UTF-8" },
    stdio: ["ignore", "pipe", "pipe"],
    detached: grouped,
    windowsHide: true,
  });
  const kill = (): void => {
    try {
      if (child.pid) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  };
  const abort = (): void => {
    kill();
    // A process that has left the group could keep these open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const chunks: Buffer[] = [];
  let printed = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      if (printed < OUTPUT_BYTES) chunks.push(chunk);
      printed += chunk.length;
    });
  }
  const release = whenCarrelEnds(kill);
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort, { once: true });
  child.on("exit", kill);
  return new Promise<Outcome>((resolve) => {
    child.on("error", () => resolve({ started: false, code: null, output: "" }));
    child.on("close", (code) => {
      const cut = printed > OUTPUT_BYTES ? `\n[${printed - OUTPUT_BYTES} more bytes were not kept]\n` : "";
      resolve({
        started: true,
        code,
        output: Buffer.concat(chunks).subarray(0, OUTPUT_BYTES).toString() + cut,
      });
    });
  }).finally(() => {
    signal.removeEventListener("abort", abort);
    release();
  });
}

/** The program has a process group of its own, which Ctrl-C does not reach. Returns the way to stop listening. */
export function whenCarrelEnds(kill: () => void): () => void {
  const release = (): void => {
    process.off("exit", kill);
    for (const name of ENDING_SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    kill();
    release();
    // Listening took the place of the signal's own effect, which is due unless someone else has a use for it.
    if (process.listenerCount(name) === 0) process.kill(process.pid, name);
  };
  process.on("exit", kill);
  for (const name of ENDING_SIGNALS) process.prependListener(name, onSignal);
  return release;
}
