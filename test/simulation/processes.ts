import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export interface Started<Result> {
  /** What it reported; null if it was killed first. Rejects if it crashed. */
  result: Promise<Result | null>;
  /** SIGKILL for it and for the git processes that it has started, as when a machine loses power. */
  kill(): Promise<void>;
}

/** Starts one of `programs/`, which are bundled side by side. It gets `input` from `given`, and answers by `report`. */
export function start<Result>(program: string, input: unknown): Started<Result> {
  const child: ChildProcess = fork(new URL(`${program}.js`, import.meta.url), [JSON.stringify(input)], {
    detached: true,
    // It does not live long enough to gain from optimised code.
    execArgv: ["--no-opt", "--liftoff-only", "--single-threaded-gc"],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let reported: Result | null = null;
  child.on("message", (message) => {
    reported = message as Result;
  });
  const result = Promise.all([once(child, "close"), child.stderr && text(child.stderr)]).then(
    ([[code, signal], said]) => {
      if (code !== 0 && signal !== "SIGKILL") throw new Error(`The ${program} crashed:\n${said}`);
      return reported;
    },
  );
  return {
    result,
    async kill() {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
      await result;
    },
  };
}

export function given<Input>(): Input {
  // A process group of its own gets no Ctrl-C, so it ends when its parent does.
  process.once("disconnect", () => process.exit());
  return JSON.parse(process.argv[2] ?? "");
}

export function report(result: unknown): void {
  process.send?.(result, () => process.disconnect());
}
