import { isAhead, timestamp } from "../../base/core/machine.ts";
import type { Pull } from "../../base/forge/forge.ts";
import type { Library, ReadOnlyLibrary } from "../library/library.ts";
import type { Connection, Worker } from "./worker.ts";

export interface Round {
  /** Whether to read all of the forge, to find what was deleted. */
  sweeping: boolean;
}

/** Work that a feature owes in one step of each run. It must write nothing when nothing is due. */
export interface Duty {
  /** `review` comes once, after all the work and before anything is shown. */
  when: "take-in" | "settle" | "work" | "review";
  run(worker: Worker, round: Round): Promise<void>;
}

/** Makes some part of the forge match the record. Only the library's bot does this. */
export type ForgeDisplay = (worker: Worker, connection: Connection, round: Round) => Promise<void>;

/** May add a commit to an open pull request before it is checked. Returns the new head if it did. */
export type PullRequestDuty = (worker: Worker, connection: Connection, pull: Pull) => Promise<string | null>;

export async function doDuties(when: Duty["when"], worker: Worker, round: Round): Promise<void> {
  for (const duty of worker.library.state.features.all("duties"))
    if (duty.when === when) await duty.run(worker, round);
}

export interface Schedule {
  last: string | null;
  due: string;
  /** The time from which `due` was counted, if that is not `last`. */
  since?: string;
}

/** Work that falls due with time. */
export interface Chore {
  name: string;
  /** What she types to do it now. */
  command: string;
  /** When it was last done and when it is next due, or null where this library or machine has no such chore. */
  schedule(library: Library): Schedule | null;
  /** The same, for a chore whose dates any reader can work out. She is reminded when such a one is late. */
  calendar?(library: ReadOnlyLibrary): Schedule | null;
  /** Why this machine cannot do it, though the library is owed it, and what to do. */
  obstacle?(library: Library): { last: string; message: string } | null;
  /** Whether all that is due serves this machine alone and costs nothing, so that nobody need be kept from it. */
  needsNoClaim?(library: Library): boolean;
  /** Records its own result, good or bad, and says in a sentence of plain text what came of it. */
  run(worker: Worker): Promise<{ ok: boolean; summary: string }>;
}

/** A chore whose last run is dated in the future, `misdated`, is due now. */
export function scheduleOf(
  chore: Chore,
  library: Library,
): { last: string | null; due: string; misdated: string | null } | null {
  const schedule = chore.schedule(library);
  if (!schedule) return null;
  const { last, due, since = last } = schedule;
  const now = library.machine.now();
  return since && isAhead(since, now)
    ? { last, due: timestamp(now), misdated: since }
    : { last, due, misdated: null };
}
