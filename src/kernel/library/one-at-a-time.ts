import { realpathSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { cacheFolder } from "../../base/core/machine.ts";
import { tryLock, unlock } from "../../base/git/pid-lock.ts";
import type { Library } from "./library.ts";

const LOOK_AGAIN_MS = 25;

/**
 * On this machine, one piece of work of a `kind` goes at a time in a library, and it begins with all that the one before
 * recorded. So the same request, made twice at once, is done and paid for once. Between machines there is only the
 * record's compare-and-swap.
 */
export async function oneAtATime<Result>(
  library: Library,
  { kind, onWait }: { kind: string; onWait?(): void },
  work: () => Promise<Result>,
): Promise<Result> {
  const { machine, repository } = library;
  const name = sha256(`${realpathSync(repository.gitDir)} ${kind}`).slice(0, 24);
  const file = join(cacheFolder(machine), "runs", `${name}.lock`);
  for (let looks = 0; !tryLock(file); looks++) {
    if (machine.interrupted?.aborted)
      throw new CarrelError("interrupted", "It was stopped before it began.", "Nothing was spent.");
    if (looks === 0) onWait?.();
    await sleep(LOOK_AGAIN_MS);
  }
  try {
    await library.refresh();
    return await work();
  } finally {
    unlock(file);
  }
}
