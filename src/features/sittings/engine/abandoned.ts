import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { CARREL } from "../../../base/core/actor.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { cacheFolder } from "../../../base/core/machine.ts";
import { tryLock, unlock } from "../../../base/git/pid-lock.ts";
import { isConfigured } from "../../../base/providers/connect.ts";
import { splitModel } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { claim, holds, isClaimed } from "../../../kernel/reconciler/claims.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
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

/**
 * Claims the sittings that were convened at the command line and then stopped, if this machine has their API keys, and
 * returns the turns that convened them. A bot needs none of this, since it takes up every unclaimed turn.
 */
export async function adoptAbandoned(worker: Worker): Promise<string[]> {
  const { library } = worker;
  const { turns } = library.state;
  const sittings = library.state.of(SittingTables);
  const abandoned = turns.where("owed", "sitting").filter((turn) => {
    const sitting = sittings.convenedBy(turn.id);
    return (
      sitting &&
      turn.alias === undefined &&
      !holds(worker, turn) &&
      canRunHere(library, sitting) &&
      isAbandoned(worker, turn, sitting)
    );
  });
  if (abandoned.length === 0) return [];
  const heading = { subject: "Take up a stopped sitting", actor: CARREL, reason: "Nobody is holding it" };
  return library.append(heading, (draft, time) => {
    const still = abandoned.filter(({ id, claim: was }) => {
      const now = draft.state.turns.get(id);
      return now?.owed === "sitting" && now.claim?.worker === was?.worker;
    });
    for (const turn of still) draft.add(claim(worker, turn.id, time, turn.claim?.worker));
    return still.map(({ id }) => id);
  });
}

function canRunHere({ machine }: Library, { status, bindings }: SittingRow): boolean {
  const providers = bindings.flatMap((binding) => splitModel(binding)?.provider ?? []);
  return status === "adjourning" || providers.every((provider) => isConfigured(provider, machine.env));
}

function isAbandoned(worker: Worker, turn: Turn, sitting: SittingRow): boolean {
  if (!isClaimed(worker, turn)) return true;
  const file = lockFileOf(worker.library, sitting);
  if (!existsSync(file) || !tryLock(file)) return false;
  unlock(file);
  return true;
}

function lockFileOf({ machine, repository }: Library, { number }: SittingRow): string {
  const library = sha256(realpathSync(repository.gitDir)).slice(0, 24);
  return join(cacheFolder(machine), "sittings", `${library}-${number}.lock`);
}
