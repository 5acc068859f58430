import type { Damage } from "./disk.ts";

/** Each has a cache of its own. The newcomer's is empty, and the researcher rereads in a clone. */
export type WorkerName = "first" | "second" | "newcomer" | "researcher";

/** `founded`: nothing has been said. `begun`: `OPENING` is answered in #1, and its two edges wait in #2. */
export type Start = "founded" | "begun";
export const OPENING = "Tea goes with biscuits. Jam goes with toast.";

/** What a person does. `pick` chooses among the people, threads, comments or pull requests that there are by then. */
export type Deed =
  | { do: "open"; text: string }
  | { do: "comment" | "edit" | "upload"; pick: number; text: string }
  | { do: "sitting" | "table"; pick: number; text: string }
  | { do: "delete" | "merge" | "close" | "review" | "drop" | "drop and merge"; pick: number };

/**
 * - `refused`: a 502, and the write does not land. `outage`: nor does any later write of the run.
 * - `landed`: it lands, and is answered with a 502. `cut-off`: and the token dies, so the run cannot find out.
 * - `killed-before`, `killed-after`: the process gets SIGKILL, just before or just after the write lands.
 */
export const FAILURES = ["refused", "outage", "landed", "cut-off", "killed-before", "killed-after"] as const;
export type Failure = (typeof FAILURES)[number] | "hang-up" | "rate-limit";

/** `outage` fails every later read of the same kind. `stale` answers from before the forge's last few changes. */
export const READ_FAILURES = ["refused", "outage", "broken off", "stale"] as const;
export type ReadFailure = (typeof READ_FAILURES)[number];
export type Read = "read" | "later page" | "fetch";

/** `stumbles` fails one request, which is tried again. `fails` refuses every try. */
export const CALL_FAILURES = ["stumbles", "fails", "hangs", "breaks off", "wrong form"] as const;
export type CallFailure = (typeof CALL_FAILURES)[number];
export type Role = "performer" | "verifier" | "scribe" | "auditor" | "extractor" | "seat";

/** What befalls a run's Nth write, read or call of a role: a failure, or other things that happen while it waits. */
export type Mishap =
  | ({ write: number } & ({ failure: Failure } | { meanwhile: Step[] } | { blocksLeft: number }))
  | ({ read: number; of: Read; pick: number } & ({ failure: ReadFailure } | { meanwhile: Step[] }))
  | ({ call: number; of: Role; pick: number } & ({ failure: CallFailure } | { meanwhile: Step[] }));

export interface Run {
  do: "run";
  worker: WorkerName;
  mishaps: Mishap[];
  /** The forge gives its lists in pages of this many. */
  page?: number;
  /** The disk is full from the start: no file can be written past this many blocks. */
  blocksLeft?: number;
}

/** `wait` lets every claim run out. `jump` moves one worker's clock, for good. */
export type Step =
  | Deed
  | Run
  | { do: "wait" }
  | { do: "jump"; worker: WorkerName; seconds: number }
  | { do: "damage"; worker: WorkerName; damage: Damage; pick: number };

export interface Schedule {
  /** The flag that plays it again. */
  name: string;
  start: Start;
  steps: Step[];
  /** Who finishes what is left, once the faults are over. */
  finisher: WorkerName;
}

/** One turn from which an edge is drawn, so that it makes every kind of write. */
export function oneTurn(name: string, mishaps: Mishap[]): Schedule {
  const steps: Step[] = [
    { do: "open", text: "Tea goes with biscuits." },
    { do: "run", worker: "first", mishaps },
  ];
  return { name, start: "founded", steps, finisher: "first" };
}

/** Every failure at every write of a turn that makes this many. To the forge, dying before one is dying after the last. */
export function sweepOf(writes: number): Schedule[] {
  const failures = FAILURES.filter((failure) => failure !== "killed-before");
  return Array.from({ length: writes }, (_, index) => index + 1).flatMap((write) =>
    failures.map((failure) => oneTurn(`--fault ${failure}@${write}`, [{ write, failure }])),
  );
}
