import { LOCK_PATIENCE_MS, stillLocked, tryLock, unlock } from "../git/pid-lock.ts";

const NEVER_SIGNALLED = new Int32Array(new SharedArrayBuffer(4));
const heldHere = new Set<string>();

/** Does `work` under a lock shared between processes. Blocks for a live holder; takes over from a dead one. */
export function withLockSync<T>(file: string, work: () => T): T {
  // Waiting for a lock that this very thread holds could never end.
  if (heldHere.has(file)) throw stillLocked(file);
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  for (let tries = 1; !tryLock(file); tries++) {
    if (Date.now() > deadline) throw stillLocked(file);
    Atomics.wait(NEVER_SIGNALLED, 0, 0, Math.min(tries, 20) * (0.5 + Math.random()));
  }
  heldHere.add(file);
  try {
    return work();
  } finally {
    heldHere.delete(file);
    unlock(file);
  }
}
