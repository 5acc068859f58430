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

/** Leaves a sign of life, by which this machine can tell that a sitting's process has died before its claim runs out. */
export async function whileSitting<Result>(
  library: Library,
  sitting: SittingRow,
  work: () => Promise<Result>,
): Promise<Result> {
  const file = signOfLife(library, sitting);
  const locked = tryLock(file);
  try {
    return await work();
  } finally {
    if (locked) unlock(file);
  }
}

/**
 * A bot takes up whatever is unclaimed. At a keyboard, this claims the sittings that were convened at one and then
 * stopped, where this machine has their keys. It returns the turns that convened them.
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
      canHold(library, sitting) &&
      isLeft(worker, turn, sitting)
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

function canHold({ machine }: Library, { status, bindings }: SittingRow): boolean {
  const providers = bindings.flatMap((binding) => splitModel(binding)?.provider ?? []);
  return status === "adjourning" || providers.every((provider) => isConfigured(provider, machine.env));
}

function isLeft(worker: Worker, turn: Turn, sitting: SittingRow): boolean {
  if (!isClaimed(worker, turn)) return true;
  const file = signOfLife(worker.library, sitting);
  if (!existsSync(file) || !tryLock(file)) return false;
  unlock(file);
  return true;
}

function signOfLife({ machine, repository }: Library, { number }: SittingRow): string {
  const library = sha256(realpathSync(repository.gitDir)).slice(0, 24);
  return join(cacheFolder(machine), "sittings", `${library}-${number}.lock`);
}
