import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { processStatus, stillLocked, unlock, withLock } from "./pid-lock.ts";
import type { GitResult } from "./process.ts";

const TIMEOUT_MS = 60_000;

/** Editors with git built in take the same locks, briefly, and cannot be told from other programs. */
const GRACE_MS = 5_000;

/** Where processes cannot be listed, age decides. The index stays locked while she writes a commit message. */
const STALE_REF_MS = 30_000;
const STALE_INDEX_MS = 3_600_000;

/** The file that notes a move of the work tree. It exists during the move, and stays if that is cut short. */
export const MOVE_NOTE = "work-tree-move";

const TICK_MS = 10;

/**
 * Repeats a git command that failed on a lock file, once the lock is gone: a live holder is waited for,
 * a dead one's lock removed. Only locks inside `folders` are touched, since a server can print any path.
 */
export async function retryAfterGitLocks(
  folders: string[],
  attempt: () => Promise<GitResult>,
): Promise<GitResult> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const result = await attempt();
    const named = result.ok
      ? undefined
      : /Unable to create '(.+\.lock)': File exists/.exec(result.stderr)?.[1];
    const lock = named && resolve(named);
    if (!lock || !folders.some((folder) => isInside(lock, folder))) return result;
    do {
      if (Date.now() > deadline) throw stillLocked(lock);
      await sleep(5 + Math.random() * 25);
      if (isAbandoned(lock, folders)) await removeAbandoned(lock, folders);
    } while (existsSync(lock));
  }
}

function removeAbandoned(lock: string, folders: string[]): Promise<void> {
  // Git passes over names that end in .lock, so this guard is never mistaken for a ref.
  return withLock(`${lock}.carrel.lock`, async () => {
    if (isAbandoned(lock, folders)) unlock(lock);
  });
}

function isAbandoned(lock: string, folders: string[]): boolean {
  const written = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (written === undefined) return false;
  const ageMs = Date.now() - written;
  if (ageMs < GRACE_MS) return false;
  if (!processStatus(process.pid))
    return ageMs > (mayBeHerCommit(lock, written) ? STALE_INDEX_MS : STALE_REF_MS);
  return !readdirSync("/proc").some((pid) => /^\d+$/.test(pid) && mayHold(Number(pid), ageMs, folders));
}

/** An index that was locked just after Carrel began a move was locked for that move. */
function mayBeHerCommit(lock: string, lockedMs: number): boolean {
  if (basename(lock) !== "index.lock") return false;
  const begunMs = statSync(join(dirname(lock), "carrel", MOVE_NOTE), { throwIfNoEntry: false })?.mtimeMs;
  return begunMs === undefined || lockedMs < begunMs || lockedMs > begunMs + TIMEOUT_MS;
}

/** Git's locks do not name their holder. It can only be a git that works here and is as old as the lock. */
function mayHold(pid: number, lockAgeMs: number, folders: string[]): boolean {
  const status = processStatus(pid);
  if (!status?.name.startsWith("git") || status.ended) return false;
  const uptimeMs = Number.parseFloat(readFileSync("/proc/uptime", "utf8")) * 1000;
  if (uptimeMs - Number(status.startTicks) * TICK_MS < lockAgeMs - 1000) return false;
  try {
    const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    if (args.some((arg) => ["cat-file", "log", "fsmonitor--daemon"].includes(arg))) return false;
    const cwd = readlinkSync(`/proc/${pid}/cwd`);
    return folders.some((folder) => isInside(cwd, folder));
  } catch {
    return false;
  }
}

function isInside(path: string, folder: string): boolean {
  return `${path}${sep}`.startsWith(`${folder}${sep}`);
}
