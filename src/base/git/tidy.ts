import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tryLock, unlock } from "./pid-lock.ts";
import type { GitCall, GitResult } from "./process.ts";

/** Loose objects spread evenly over 256 folders, so this many in one means about 2,000 in all. */
const LOOSE_IN_ONE_FOLDER = 8;
const PACKS = 30;

/** As much of a repository as repacking and a partial clone need. Naming `Repository` would make a circle of imports. */
export interface ObjectStore {
  commonDir: string;
  partial: boolean;
  privatePath(name: string): string;
  run(call: Omit<GitCall, "cwd">): Promise<GitResult>;
  writeBlobs(contents: Buffer[]): Promise<unknown>;
}

/** Never drops an object: a commit that another process has just made is reachable from no ref yet. */
export async function repackIfWorthwhile(repository: ObjectStore): Promise<void> {
  const packs = objectFiles(repository, "pack").filter((name) => name.endsWith(".pack"));
  if (packs.length < PACKS && objectFiles(repository, "17").length < LOOSE_IN_ONE_FOLDER) return;
  const lock = repository.privatePath("tidy.pid");
  if (!tryLock(lock)) return;
  try {
    // A geometric repack leaves the big packs of masters alone, but git cannot do one in a partial clone.
    const strategy = repository.partial ? ["-a", "--keep-unreachable"] : ["--geometric=2"];
    await repository.run({
      args: ["repack", "-d", "-l", "-q", "-n", "--no-write-bitmap-index", ...strategy],
    });
  } finally {
    unlock(lock);
  }
}

function objectFiles(repository: ObjectStore, name: string): string[] {
  const folder = join(repository.commonDir, "objects", name);
  return existsSync(folder) ? readdirSync(folder) : [];
}
