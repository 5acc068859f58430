import { fork } from "node:child_process";
import { once } from "node:events";
import type { Played } from "./play.ts";
import type { Schedule } from "./schedule.ts";

/** A fresh process takes over after this many, so that nothing can pile up. */
const SCHEDULES_PER_PROCESS = 500;
const LONGEST_MS = 10 * 60_000;

/** A process that plays one schedule at a time, on a ground of its own. */
export class Lane {
  #process: ReturnType<typeof fork> | null = null;
  #played = 0;

  /** A schedule that crashes the process, or never ends, fails like any other. */
  async play(schedule: Schedule): Promise<Played> {
    this.#process ??= fork(new URL("lane.js", import.meta.url), {
      execArgv: ["--single-threaded-gc", "--min-semi-space-size=32", "--max-semi-space-size=32"],
      // A file would fall under the limit with which a lane fills its disk.
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const child = this.#process;
    let said = "";
    child.stderr?.removeAllListeners("data").on("data", (chunk) => (said += chunk));
    const timer = setTimeout(() => child.kill("SIGKILL"), LONGEST_MS);
    const played = await new Promise<Played | null>((resolve) => {
      child.removeAllListeners("exit").once("exit", () => resolve(null));
      child.once("message", (message) => resolve(message as Played)).send(schedule);
    });
    clearTimeout(timer);
    if (!played) this.#process = null;
    else if (++this.#played % SCHEDULES_PER_PROCESS === 0) await this.close();
    return played ?? { breaches: [`It crashed, or did not end.\n${said}`], story: [], tally: {}, writes: 0 };
  }

  async close(): Promise<void> {
    const child = this.#process;
    this.#process = null;
    child?.send("close");
    if (child) await once(child, "exit");
  }
}
