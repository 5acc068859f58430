import { LOCK_TIMEOUT_MS, stillLocked, tryLock, unlock } from "../git/pid-lock.ts";

const NEVER_SIGNALLED = new Int32Array(new SharedArrayBuffer(4));

/** For each lock that this thread holds, the way to ask its holder to let go. */
const heldHere = new Map<string, () => void>();

/**
 * Takes a lock that is shared between processes, and returns the way to give it up. It blocks for a live holder, and
 * takes over from a dead one. `onWanted` is called when something else in this thread wants the lock.
 */
export function lockSync(file: string, onWanted: () => void): () => void {
  heldHere.get(file)?.();
  // Waiting for a lock that this very thread holds could never end.
  if (heldHere.has(file)) throw stillLocked(file);
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  for (let tries = 1; !tryLock(file); tries++) {
    if (Date.now() > deadline) throw stillLocked(file);
    Atomics.wait(NEVER_SIGNALLED, 0, 0, Math.min(tries, 20) * (0.5 + Math.random()));
  }
  heldHere.set(file, onWanted);
  return () => {
    heldHere.delete(file);
    unlock(file);
  };
}
