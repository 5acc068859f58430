import { createHash } from "node:crypto";

/** Each has a cache of its own. Only the first has seen the library before. */
export const WORKERS = ["first", "second"] as const;
export type WorkerName = (typeof WORKERS)[number];

/** What a person does. `pick` chooses among the threads, comments or pull requests that there are by then. */
export type Deed =
  | { do: "open"; text: string }
  | { do: "comment" | "edit"; pick: number; text: string }
  | { do: "delete" | "merge"; pick: number };

/**
 * - `refused`: a 502, and the write does not land. `outage`: nor does any later write of the run.
 * - `landed`: it lands, and is answered with a 502. `cut-off`: and the token dies, so the run cannot find out.
 * - `killed-before`, `killed-after`: the process gets SIGKILL, just before or just after the write lands.
 */
export const FAILURES = ["refused", "outage", "landed", "cut-off", "killed-before", "killed-after"] as const;
export type Failure = (typeof FAILURES)[number] | "hang-up" | "rate-limit";

/** What befalls a run's Nth write: a failure, or other things that happen while the write is on its way. */
export type Mishap = { write: number } & ({ failure: Failure } | { meanwhile: Step[] });

export interface Run {
  do: "run";
  worker: WorkerName;
  mishaps: Mishap[];
}

/** `wait` lets every claim run out. */
export type Step = Deed | Run | { do: "wait" };

export interface Schedule {
  /** The flag that plays it again. */
  name: string;
  steps: Step[];
  /** Who finishes what is left, once the faults are over. */
  finisher: WorkerName;
}

const WRITES_OF_A_TURN = 12;

/** The same seed always gives the same schedule. */
export function scheduleOf(seed: number): Schedule {
  let draws = 0;
  const below = (limit: number): number =>
    createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const oneOf = <T>(...choices: T[]): T => choices[below(choices.length)] as T;

  let texts = 0;
  const words = (): string => `Herb${++texts} goes with dish${texts}.`;
  const deed = (): Deed =>
    oneOf<() => Deed>(
      () => ({ do: "open", text: words() }),
      () => ({ do: "comment", pick: below(9), text: words() }),
      () => ({
        do: "comment",
        pick: below(9),
        text: oneOf(words(), "Thank you.", "/holdings", "/aside Hm."),
      }),
      () => ({ do: "edit", pick: below(9), text: words() }),
      () => ({ do: oneOf("merge", "merge", "delete"), pick: below(9) }),
      () => ({ do: "merge", pick: below(9) }),
    )();
  const failure = (write: number): Mishap => ({
    write,
    failure: oneOf<Failure>(...FAILURES, "hang-up", "rate-limit"),
  });
  const writes = (most: number): number[] =>
    [...new Set(Array.from({ length: most }, () => 1 + below(WRITES_OF_A_TURN)))].sort((a, b) => a - b);

  function run(): Run {
    const [worker, other] = below(3) === 0 ? WORKERS.toReversed() : WORKERS;
    const rival = (): Run => ({
      do: "run",
      worker: other ?? "second",
      mishaps: writes(below(2)).map(failure),
    });
    const meanwhile = (): Step[] =>
      oneOf<() => Step[]>(
        () => [deed()],
        () => [rival()],
        () => [deed(), rival()],
        () => [{ do: "wait" }, rival()],
      )();
    const mishaps = writes(1 + below(3)).map((write) =>
      below(2) === 0 ? failure(write) : { write, meanwhile: meanwhile() },
    );
    return { do: "run", worker: worker ?? "first", mishaps };
  }

  const steps: Step[] = [{ do: "open", text: words() }, run()];
  for (let rounds = 1 + below(2); rounds > 0; rounds--) {
    steps.push(...Array.from({ length: 1 + below(2) }, deed));
    if (below(3) === 0) steps.push({ do: "wait" });
    steps.push(run());
  }
  return { name: `--seed ${seed}`, steps, finisher: oneOf(...WORKERS) };
}

/** One turn from which an edge is drawn, so that it makes every kind of write. */
export function oneTurn(name: string, mishaps: Mishap[]): Schedule {
  const steps: Step[] = [
    { do: "open", text: "Tea goes with biscuits." },
    { do: "run", worker: "first", mishaps },
  ];
  return { name, steps, finisher: "first" };
}

/** Every failure at every write of a turn that makes this many. To the forge, dying before one is dying after the last. */
export function sweepOf(writes: number): Schedule[] {
  const failures = FAILURES.filter((failure) => failure !== "killed-before");
  return Array.from({ length: writes }, (_, index) => index + 1).flatMap((write) =>
    failures.map((failure) => oneTurn(`--fault ${failure}@${write}`, [{ write, failure }])),
  );
}
