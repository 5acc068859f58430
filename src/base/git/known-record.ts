import { CarrelError } from "../core/errors.ts";
import { shellWord } from "./location.ts";
import { gitFailure } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The newest `record` that this clone has seen at its home. It also keeps those commits from being pruned. */
export const KNOWN_RECORD = "refs/carrel/known-record";

export async function knownRecord(repository: Repository): Promise<string | null> {
  return (await repository.resolve(KNOWN_RECORD)) ?? repository.resolve("refs/remotes/origin/record");
}

/** Moves the known tip forward only: another process may already have seen a later one. */
export async function rememberRecord(repository: Repository, tip: string): Promise<void> {
  let known = await repository.resolve(KNOWN_RECORD);
  while (known !== tip && (!known || (await repository.isAncestor(known, tip)))) {
    const args = ["update-ref", KNOWN_RECORD, tip, known ?? ""];
    const result = await repository.run({ args });
    if (result.ok) return;
    const expected = known;
    known = await repository.resolve(KNOWN_RECORD);
    if (known === expected) throw gitFailure(args, result.stderr);
  }
}

export function rewritten(found: string | null, { dir }: Repository, restoreArguments: string): CarrelError {
  const happened = found ? "has been rewound or rewritten" : "is missing";
  return new CarrelError(
    "record-rewritten",
    `The branch "record", which holds everything said in this library, ${happened}. This copy still has it as it was.`,
    `To restore it, run: git -C ${shellWord(dir)} ${restoreArguments}`,
  );
}
