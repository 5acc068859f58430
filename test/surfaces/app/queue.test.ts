import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { CarrelError } from "../../../src/base/core/errors.ts";
import { Queue, RUNS_IN_ALL, RUNS_PER_REPOSITORY } from "../../../src/surfaces/app/queue.ts";
import { ROUND_MS, ROUNDS_PER_SWEEP, startRounds } from "../../../src/surfaces/app/rounds.ts";
import type { Access, ServedRepository } from "../../../src/surfaces/app/source.ts";

interface Run {
  name: string;
  sweep: boolean;
  signal: AbortSignal;
  end(outcome?: { unfinished: boolean } | Error): Promise<void>;
}

let runs: Run[];
let logged: string[];
let connections: string[];
let queue: Queue;

function pass(ms = 1000): Promise<void> {
  return vi.advanceTimersByTimeAsync(ms);
}

function repository(name: string): ServedRepository {
  async function connect(): Promise<Access> {
    connections.push(name);
    return {} as Access;
  }
  return { key: name, name, connect };
}

function many(count: number): ServedRepository[] {
  return Array.from({ length: count }, (_, place) => repository(`r${place}`));
}

beforeEach(() => {
  vi.useFakeTimers();
  [runs, logged, connections] = [[], [], []];
  queue = new Queue(
    ({ name }, _, { sweep, signal }) =>
      new Promise((resolve, reject) => {
        function end(outcome: { unfinished: boolean } | Error = { unfinished: false }): Promise<void> {
          if (outcome instanceof Error) reject(outcome);
          else resolve(outcome);
          return pass(0);
        }
        runs.push({ name, sweep, signal, end });
      }),
    (message) => logged.push(message),
  );
});
afterEach(() => void vi.useRealTimers());

describe("the queue", () => {
  test("hints that come together make one run, which sweeps if any of them asked", async () => {
    for (const sweep of [false, true, false]) queue.hint(repository("a"), sweep);
    await pass();
    expect(runs).toMatchObject([{ name: "a", sweep: true }]);
  });

  test("a slow run does not hold up the next hint, and hints beyond the cap wait as one", async () => {
    for (let hint = 0; hint < 10; hint++) {
      queue.hint(repository("a"), false);
      await pass();
    }
    expect(runs).toHaveLength(RUNS_PER_REPOSITORY);
    await runs[0]?.end();
    await runs[1]?.end();
    expect(runs).toHaveLength(RUNS_PER_REPOSITORY + 1);
  });

  test("no more than the cap run at once", async () => {
    for (const one of many(20)) queue.hint(one, false);
    await pass();
    expect(runs).toHaveLength(RUNS_IN_ALL);
  });

  test("an event does not wait behind a long round", async () => {
    queue.round(many(20), false);
    await pass();
    queue.hint(repository("r19"), false);
    await pass();
    expect(runs.at(-1)?.name).toBe("r19");
  });

  test("a failure is logged, and tried again with its sweep on a new connection, after ever longer waits", async () => {
    queue.hint(repository("a"), true);
    await pass();
    await runs[0]?.end(new Error("GitHub is down."));
    await pass(6000);
    await runs[1]?.end(new Error("GitHub is down."));
    await pass(6000);
    expect(runs).toHaveLength(2);
    await pass(6000);
    expect(runs.map(({ sweep }) => sweep)).toEqual([true, true, true]);
    expect(connections).toEqual(["a", "a", "a"]);
    expect(logged).toEqual(["a: GitHub is down.", "a: GitHub is down."]);
  });

  test("unfinished work is looked at again until it is done", async () => {
    queue.hint(repository("a"), false);
    await pass();
    await runs[0]?.end({ unfinished: true });
    await pass(6000);
    await runs[1]?.end();
    await pass(ROUND_MS);
    expect(runs).toHaveLength(2);
    expect(connections).toEqual(["a"]);
  });

  test("a repository that is no library is left out of rounds, until an event comes from it", async () => {
    queue.round([repository("a")], false);
    await pass();
    await runs[0]?.end(new CarrelError("not-a-library", "No library.", ""));
    queue.round([repository("a")], false);
    await pass(ROUND_MS);
    expect(runs).toHaveLength(1);
    queue.hint(repository("a"), false);
    await pass();
    expect(runs).toHaveLength(2);
  });

  test("a repository that is no longer listed is not tried again", async () => {
    queue.hint(repository("a"), false);
    await pass();
    await runs[0]?.end(new Error("Not installed."));
    queue.round([], false);
    await pass(ROUND_MS);
    expect(runs).toHaveLength(1);
  });

  test("stopping tells the runs, waits for them, and leaves no timer", async () => {
    queue.hint(repository("a"), false);
    await pass();
    queue.hint(repository("b"), false);
    let stopped = false;
    void queue.stop().then(() => {
      stopped = true;
    });
    await pass();
    expect([stopped, runs[0]?.signal.aborted]).toEqual([false, true]);
    await runs[0]?.end({ unfinished: true });
    expect([stopped, runs.length, vi.getTimerCount()]).toEqual([true, 1, 0]);
  });
});

describe("rounds", () => {
  test("the first sweeps, even if the listing failed before it, and so does one now and then", async () => {
    const sweeps: boolean[] = [];
    const repositories = vi.fn(async () => many(1)).mockRejectedValueOnce(new Error("GitHub is down."));
    const rounds = startRounds({ repositories }, { round: (_, sweep) => sweeps.push(sweep) }, (message) =>
      logged.push(message),
    );
    await pass(6000 + ROUND_MS * ROUNDS_PER_SWEEP);
    await rounds.stop();
    expect(sweeps).toEqual([true, ...Array(ROUNDS_PER_SWEEP - 1).fill(false), true]);
    expect(logged).toEqual([expect.stringContaining("GitHub is down.")]);
    expect(vi.getTimerCount()).toBe(0);
  });
});
