import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withTemporaryFolder } from "../core/temporary-folder.ts";
import { killGroup, OWN_GROUP, whenCarrelEnds } from "./process-group.ts";

const OUTPUT_BYTES = 64 * 1024;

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

interface Start {
  run: string[];
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  /** Files that it gets open, as descriptors 3, 4 and so on. */
  handed?: string[];
  account?: { uid: number; gid: number };
  onStart?(pid: number): void;
}

/**
 * Runs a program of Carrel's own choosing with no shell, no input, and nothing of its environment but the `PATH`.
 * What a model can influence goes through `openSandbox` instead.
 */
export function runProgram({ run, files, path, signal }: Launch): Promise<Outcome> {
  return withTemporaryFolder("carrel-run-", (folder) => {
    putFiles(folder, files);
    const env = { PATH: path ?? process.env.PATH, HOME: folder, TMPDIR: folder, LANG: "C.UTF-8" };
    return runIn(folder, { run, env, signal });
  });
}

export function putFiles(folder: string, files: Launch["files"]): void {
  for (const file of files) {
    mkdirSync(dirname(join(folder, file.path)), { recursive: true });
    writeFileSync(join(folder, file.path), file.content);
  }
}

export function runIn(
  folder: string,
  { run: [program = "", ...args], env, signal, handed = [], account, onStart }: Start,
): Promise<Outcome> {
  const descriptors = handed.map((path) => openSync(path, "r"));
  const child = spawn(program, args, {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "pipe", ...descriptors],
    ...account,
    ...OWN_GROUP,
  });
  for (const descriptor of descriptors) closeSync(descriptor);
  if (child.pid) onStart?.(child.pid);
  const kill = (): void => killGroup(child);
  const abort = (): void => {
    kill();
    // A process that has left the group could keep these open for ever.
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const chunks: Buffer[] = [];
  let printed = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk: Buffer) => {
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
      const output = Buffer.concat(chunks).subarray(0, OUTPUT_BYTES).toString() + cut;
      resolve({ started: true, code, output });
    });
  }).finally(() => {
    signal.removeEventListener("abort", abort);
    release();
  });
}
