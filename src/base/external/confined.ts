import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { Worker } from "node:worker_threads";

export interface Allowance {
  timeMs: number;
  memoryBytes: number;
}

export type Outcome<Reply> = { reply: Reply } | { stopped: "time" | "memory" | "crash" };

const MIB = 1024 * 1024;
const IDLE_MS = 30_000;

/**
 * Runs on a thread of its own, since a parser that is stuck never yields. It counts buffers, which V8's limit
 * leaves out, and does not let the process outlive the one that started it.
 */
const WATCHDOG = `
  const { memoryBytes, parent } = require("node:worker_threads").workerData;
  setInterval(() => {
    if (process.memoryUsage.rss() > memoryBytes) require("node:fs").writeSync(2, "out of memory");
    else if (process.ppid === parent) return;
    process.kill(process.pid, "SIGKILL");
  }, 50);`;

/** A Node program that answers one request at a time. It is kept between requests, and replaced once stopped. */
export class ConfinedProgram<Request extends object, Reply> {
  readonly #program: () => string;
  #running: { child: ChildProcess; memoryBytes: number } | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  /** The program must call `serve`. */
  constructor(program: () => string) {
    this.#program = program;
  }

  /** `Answer` is the kind of reply that this kind of request gets. */
  ask<Answer extends Reply = Reply>(request: Request, allowance: Allowance): Promise<Outcome<Answer>> {
    const outcome = this.#queue.then(() => this.#exchange<Answer>(request, allowance));
    this.#queue = outcome.catch(() => null).then(() => null);
    return outcome;
  }

  async #exchange<Answer>(request: Request, { timeMs, memoryBytes }: Allowance): Promise<Outcome<Answer>> {
    clearTimeout(this.#idle);
    if (this.#running?.memoryBytes !== memoryBytes || !this.#running.child.connected) this.#stop();
    this.#running ??= { child: startConfined(this.#program(), memoryBytes), memoryBytes };
    const outcome = await answerOf<Answer>(this.#running.child, request, timeMs);
    if ("stopped" in outcome) this.#stop();
    else this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
    return outcome;
  }

  #stop(): void {
    clearTimeout(this.#idle);
    this.#running?.child.kill("SIGKILL");
    this.#running = null;
  }
}

/** It is given no environment, and so no keys. Nothing about it keeps this process alive. */
function startConfined(program: string, memoryBytes: number): ChildProcess {
  const child = fork(program, ["--confined", String(memoryBytes)], {
    env: {},
    execArgv: [`--max-old-space-size=${Math.ceil(memoryBytes / MIB)}`],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  child.on("error", () => child.kill("SIGKILL"));
  child.unref();
  child.channel?.unref();
  (child.stderr as { unref?(): void } | null)?.unref?.();
  return child;
}

async function answerOf<Reply>(
  child: ChildProcess,
  request: object,
  timeMs: number,
): Promise<Outcome<Reply>> {
  const settled = new AbortController();
  const { signal } = settled;
  let errorOutput = "";
  const listen = (chunk: Buffer): void => {
    errorOutput = (errorOutput + chunk).slice(-20_000);
  };
  let timer: NodeJS.Timeout | undefined;
  child.stderr?.on("data", listen);
  try {
    // If it has died, `close` says why.
    child.send(request, () => {});
    return await Promise.race<Outcome<Reply>>([
      once(child, "message", { signal }).then(([reply]) => ({ reply })),
      once(child, "close", { signal }).then(() => ({
        stopped: errorOutput.includes("out of memory") ? "memory" : "crash",
      })),
      new Promise((resolve) => {
        timer = setTimeout(() => resolve({ stopped: "time" }), timeMs);
      }),
    ]);
  } finally {
    clearTimeout(timer);
    settled.abort();
    child.stderr?.off("data", listen);
  }
}

/** The confined program's side. */
export function serve<Request, Reply extends object>(answer: (request: Request) => Promise<Reply>): void {
  const workerData = { memoryBytes: Number(process.argv[3]), parent: process.ppid };
  new Worker(WATCHDOG, { eval: true, workerData }).unref();
  process.on("message", async (request) => process.send?.(await answer(request as Request)));
}
