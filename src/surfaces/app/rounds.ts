import { messageOf } from "../../base/core/errors.ts";
import { backOffMs, type Queue } from "./queue.ts";
import type { Source } from "./source.ts";

export const ROUND_MS = 10 * 60_000;
export const ROUNDS_PER_SWEEP = 36;

export interface Rounds {
  /** Makes a round without waiting for the timer. */
  now(): void;
  stop(): Promise<void>;
}

/** The forge never sends a lost event again, so every repository is visited at the start and then on a timer. */
export function startRounds(
  source: Pick<Source, "repositories">,
  queue: Pick<Queue, "round">,
  log: (message: string) => void,
): Rounds {
  let made = 0;
  let retries = 0;
  let stopped = false;
  let queued = false;
  let timer: NodeJS.Timeout | undefined;
  let latest = Promise.resolve();

  async function round(): Promise<void> {
    queued = false;
    clearTimeout(timer);
    if (stopped) return;
    let waitMs = ROUND_MS;
    try {
      queue.round(await source.repositories(), made % ROUNDS_PER_SWEEP === 0);
      made += 1;
      retries = 0;
    } catch (error) {
      log(`Carrel could not list its repositories, and will try again. ${messageOf(error)}`);
      waitMs = backOffMs(retries);
      retries += 1;
    }
    if (!stopped) timer = setTimeout(now, waitMs);
  }

  function now(): void {
    if (!queued) latest = latest.then(round);
    queued = true;
  }

  now();
  return {
    now,
    stop() {
      stopped = true;
      clearTimeout(timer);
      return latest;
    },
  };
}
