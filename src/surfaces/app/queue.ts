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

interface Wish {
  sweep: boolean;
  /** An event asked for it, rather than a timer. */
  urgent: boolean;
}

interface Place {
  repository: ServedRepository;
  access: Promise<Access> | null;
  running: number;
  setbacks: number;
  retry: NodeJS.Timeout | undefined;
  /** A sweep was asked for, and no run has yet made it. */
  owesSweep: boolean;
  isLibrary: boolean;
}

/** Decides when each repository is attended. Any number of hints that wait together become one run. */
export class Queue {
  readonly #attend: Attend;
  readonly #log: (message: string) => void;
  readonly #places = new Map<string, Place>();
  /** In order of arrival; true for the urgent. */
  readonly #waiting = new Map<Place, boolean>();
  readonly #runs = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #gathering: NodeJS.Timeout | undefined;

  constructor(attend: Attend, log: (message: string) => void) {
    this.#attend = attend;
    this.#log = log;
  }

  hint(repository: ServedRepository, sweep: boolean): void {
    this.#wish(this.#placeOf(repository), { sweep, urgent: true });
  }

  /** Visits all of these, and stops trying any other. What proved to be no library is looked at only in a sweep. */
  round(repositories: ServedRepository[], sweep: boolean): void {
    const listed = new Set(repositories.map((repository) => this.#placeOf(repository)));
    for (const [key, place] of this.#places) {
      if (listed.has(place)) {
        if (place.isLibrary || sweep) this.#wish(place, { sweep, urgent: false });
      } else if (place.running === 0 && !this.#waiting.has(place)) {
        clearTimeout(place.retry);
        this.#places.delete(key);
      }
    }
  }

  /** Starts nothing more, and waits until the runs under way have reached a safe point. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#waiting.clear();
    clearTimeout(this.#gathering);
    for (const place of this.#places.values()) clearTimeout(place.retry);
    await Promise.all(this.#runs);
  }

  #placeOf(repository: ServedRepository): Place {
    const place = this.#places.get(repository.key) ?? {
      repository,
      access: null,
      running: 0,
      setbacks: 0,
      retry: undefined,
      owesSweep: false,
      isLibrary: true,
    };
    this.#places.set(repository.key, place);
    return place;
  }

  #wish(place: Place, { sweep, urgent }: Wish): void {
    if (this.#stopping.signal.aborted) return;
    place.owesSweep ||= sweep;
    this.#waiting.set(place, urgent || this.#waiting.get(place) === true);
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      this.#startRuns();
    }, GATHER_MS);
  }

  #startRuns(): void {
    const waiting = [...this.#waiting].sort(([, one], [, other]) => Number(other) - Number(one));
    for (const [place, urgent] of waiting) {
      if (this.#runs.size >= (urgent ? RUNS_IN_ALL : BACKGROUND_RUNS)) return;
      if (place.running >= (urgent ? RUNS_PER_REPOSITORY : 1)) continue;
      this.#waiting.delete(place);
      place.running += 1;
      const run = this.#run(place).finally(() => {
        place.running -= 1;
        this.#runs.delete(run);
        this.#startRuns();
      });
      this.#runs.add(run);
    }
  }

  async #run(place: Place): Promise<void> {
    const { repository, owesSweep: sweep } = place;
    const { signal } = this.#stopping;
    place.owesSweep = false;
    clearTimeout(place.retry);
    try {
      place.access ??= repository.connect();
      const { unfinished } = await this.#attend(repository, await place.access, { sweep, signal });
      place.isLibrary = true;
      if (unfinished) this.#comeBack(place);
      else place.setbacks = 0;
    } catch (error) {
      if (error instanceof CarrelError && error.code === "not-a-library") {
        if (place.isLibrary) this.#log(`${repository.name}: not a Carrel library, so it is left alone.`);
        place.isLibrary = false;
        return;
      }
      if (error !== signal.reason) this.#log(`${repository.name}: ${messageOf(error)}`);
      place.access = null;
      place.owesSweep ||= sweep;
      this.#comeBack(place);
    }
  }

  #comeBack(place: Place): void {
    if (this.#stopping.signal.aborted) return;
    clearTimeout(place.retry);
    place.retry = setTimeout(
      () => this.#wish(place, { sweep: false, urgent: false }),
      backOffMs(place.setbacks),
    );
    place.setbacks += 1;
  }
}

const FIRST_MS = 5000;
const LONGEST_MS = 5 * 60_000;

/** The wait after so many setbacks in a row. It is spread, so that replicas do not keep in step. */
export function backOffMs(setbacks: number): number {
  return Math.min(FIRST_MS * 2 ** setbacks, LONGEST_MS) * (0.75 + Math.random() / 4);
}
