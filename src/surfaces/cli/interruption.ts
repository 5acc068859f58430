const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Long enough to push one entry. */
const GRACE_MS = 15_000;

/**
 * Until the returned function is called, Ctrl-C or a closed terminal calls `stop`, and ends the program at once unless
 * `isBusy`. Then the work has a moment in which to record what it has spent. A second Ctrl-C does not wait.
 */
export function onInterruption(stop: () => void, isBusy: () => boolean): () => void {
  const forget = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  function interrupt(name: NodeJS.Signals): void {
    forget();
    const end = (): void => void process.kill(process.pid, name);
    // A command that listens for the signal itself ends in its own way.
    const waits = process.listenerCount(name) > 0 || isBusy();
    stop();
    if (waits) setTimeout(end, GRACE_MS).unref();
    else end();
  }
  for (const name of SIGNALS) process.on(name, interrupt);
  return forget;
}
