import { isAhead, timestamp } from "../../base/core/machine.ts";
import type { Library } from "../library/library.ts";
import type { Worker } from "./worker.ts";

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
  /** Why this machine cannot do it, though the library is owed it, and what to do. */
  obstacle?(library: Library): { last: string; message: string } | null;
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
