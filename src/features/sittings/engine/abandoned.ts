import { realpathSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../base/core/hash.ts";
import { cacheFolder } from "../../../base/core/machine.ts";
import { isAbandoned, tryLock, unlock } from "../../../base/git/pid-lock.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { holds, isAtWork } from "../../../kernel/reconciler/claims.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import { type SittingRow, SittingTables } from "./record.ts";

/** Holds a lock file meanwhile, so that this machine can tell that the process has died without waiting for its claim to expire. */
export async function withSittingLock<Result>(
  library: Library,
  sitting: SittingRow,
  work: () => Promise<Result>,
): Promise<Result> {
  const file = lockFileOf(library, sitting);
  const locked = tryLock(file);
  try {
    return await work();
  } finally {
    if (locked) unlock(file);
  }
}

/** The sittings that are under way by the record, and that nobody is holding. At a keyboard they wait until she asks. */
export function stoppedSittings(worker: Worker): SittingRow[] {
  const { library } = worker;
  return library.state.turns.where("owed", "sitting").flatMap((turn) => {
    const sitting = library.state.of(SittingTables).convenedBy(turn.id);
    if (!sitting || holds(worker, turn)) return [];
    return !isAtWork(library, turn) || isAbandoned(lockFileOf(library, sitting)) ? sitting : [];
  });
}

export function waysOn(sitting: number): string {
  return `\`/reconvene ${sitting}\` goes on from there, and \`/adjourn ${sitting}\` writes it up as it stands.`;
}

function lockFileOf({ machine, repository }: Library, { number }: SittingRow): string {
  const library = sha256(realpathSync(repository.gitDir)).slice(0, 24);
  return join(cacheFolder(machine), "sittings", `${library}-${number}.lock`);
}

export const ADJOURN_ADVICE = "`/adjourn` stops it between calls.";
