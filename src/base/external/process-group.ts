import type { ChildProcess } from "node:child_process";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Options for `spawn` that give a program a process group of its own, where the system has them. */
export const OWN_GROUP = { detached: process.platform !== "win32", windowsHide: true };

/** Kills a program that was started with `OWN_GROUP`, and all that it started. */
export function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(OWN_GROUP.detached ? -pid : pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

/** Ctrl-C does not reach another process group, so Carrel must kill it. Returns the way to stop listening. */
export function whenCarrelEnds(kill: () => void): () => void {
  const release = (): void => {
    process.off("exit", kill);
    for (const name of ENDING_SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    kill();
    release();
    // Listening took the place of the signal's own effect, which is due unless someone else has a use for it.
    if (process.listenerCount(name) === 0) process.kill(process.pid, name);
  };
  process.on("exit", kill);
  for (const name of ENDING_SIGNALS) process.prependListener(name, onSignal);
  return release;
}
