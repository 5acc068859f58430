import { CarrelError, messageOf } from "../../base/core/errors.ts";
import type { Access, ServedRepository } from "./source.ts";

export type Attend = (
  repository: ServedRepository,
  access: Access,
  run: { sweep: boolean; signal: AbortSignal },
) => Promise<{ unfinished: boolean }>;

/** More than one, so that a slow answer does not hold up the library's other threads. */
export const RUNS_PER_REPOSITORY = 3;
export const RUNS_IN_ALL = 8;
/** Catching up leaves room for people who are waiting. */
const BACKGROUND_RUNS = RUNS_IN_ALL / 2;
/** One act on the forge often sends several events, which one run can serve. */
const GATHER_MS = 150;

interface RepositoryState {
  repository: ServedRepository;
  access: Promise<Access> | null;
  running: number;
  retries: number;
  retry: NodeJS.Timeout | undefined;
  /** A sweep was asked for, and no run has yet made it. */
  owesSweep: boolean;
  isLibrary: boolean;
}

/** Decides when each repository is attended. Any number of hints that wait together become one run. */
export class Queue {
  readonly #attend: Attend;
  readonly #log: (message: string) => void;
  readonly #states = new Map<string, RepositoryState>();
  /** In order of arrival; true when it is urgent: an event asked for it, rather than a timer. */
  readonly #waiting = new Map<RepositoryState, boolean>();
  readonly #runs = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #gathering: NodeJS.Timeout | undefined;

  constructor(attend: Attend, log: (message: string) => void) {
    this.#attend = attend;
    this.#log = log;
  }

  hint(repository: ServedRepository, sweep: boolean): void {
    this.#enqueue(this.#stateOf(repository), { sweep, urgent: true });
  }

  /** Visits all of these, and stops trying any other. What proved to be no library is looked at only in a sweep. */
  round(repositories: ServedRepository[], sweep: boolean): void {
    const listed = new Set(repositories.map((repository) => this.#stateOf(repository)));
    for (const [key, state] of this.#states) {
      if (listed.has(state)) {
        if (state.isLibrary || sweep) this.#enqueue(state, { sweep, urgent: false });
      } else if (state.running === 0 && !this.#waiting.has(state)) {
        clearTimeout(state.retry);
        this.#states.delete(key);
      }
    }
  }

  /** Starts nothing more, and waits until the runs under way have reached a safe point. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#waiting.clear();
    clearTimeout(this.#gathering);
    for (const state of this.#states.values()) clearTimeout(state.retry);
    await Promise.all(this.#runs);
  }

  #stateOf(repository: ServedRepository): RepositoryState {
    const state = this.#states.get(repository.key) ?? {
      repository,
      access: null,
      running: 0,
      retries: 0,
      retry: undefined,
      owesSweep: false,
      isLibrary: true,
    };
    this.#states.set(repository.key, state);
    return state;
  }

  #enqueue(state: RepositoryState, { sweep, urgent }: { sweep: boolean; urgent: boolean }): void {
    if (this.#stopping.signal.aborted) return;
    state.owesSweep ||= sweep;
    this.#waiting.set(state, urgent || this.#waiting.get(state) === true);
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      this.#startRuns();
    }, GATHER_MS);
  }

  #startRuns(): void {
    const waiting = [...this.#waiting].sort(([, one], [, other]) => Number(other) - Number(one));
    for (const [state, urgent] of waiting) {
      if (this.#runs.size >= (urgent ? RUNS_IN_ALL : BACKGROUND_RUNS)) return;
      if (state.running >= (urgent ? RUNS_PER_REPOSITORY : 1)) continue;
      this.#waiting.delete(state);
      state.running += 1;
      const run = this.#run(state).finally(() => {
        state.running -= 1;
        this.#runs.delete(run);
        this.#startRuns();
      });
      this.#runs.add(run);
    }
  }

  async #run(state: RepositoryState): Promise<void> {
    const { repository, owesSweep: sweep } = state;
    const { signal } = this.#stopping;
    state.owesSweep = false;
    clearTimeout(state.retry);
    try {
      state.access ??= repository.connect();
      const { unfinished } = await this.#attend(repository, await state.access, { sweep, signal });
      state.isLibrary = true;
      if (unfinished) this.#retryLater(state);
      else state.retries = 0;
    } catch (error) {
      if (error instanceof CarrelError && error.code === "not-a-library") {
        if (state.isLibrary) this.#log(`${repository.name}: not a Carrel library, so it is left alone.`);
        state.isLibrary = false;
        return;
      }
      if (error !== signal.reason) this.#log(`${repository.name}: ${messageOf(error)}`);
      state.access = null;
      state.owesSweep ||= sweep;
      this.#retryLater(state);
    }
  }

  #retryLater(state: RepositoryState): void {
    if (this.#stopping.signal.aborted) return;
    clearTimeout(state.retry);
    state.retry = setTimeout(
      () => this.#enqueue(state, { sweep: false, urgent: false }),
      backOffMs(state.retries),
    );
    state.retries += 1;
  }
}

const FIRST_MS = 5000;
const LONGEST_MS = 5 * 60_000;

/** The wait after so many retries in a row. It is spread, so that replicas do not keep in step. */
export function backOffMs(retries: number): number {
  return Math.min(FIRST_MS * 2 ** retries, LONGEST_MS) * (0.75 + Math.random() / 4);
}
