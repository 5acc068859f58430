import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError } from "../../base/core/errors.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { type Added, add } from "./add.ts";
import { DropWatcher, dropFolder } from "./intake/drop-folder.ts";

/** A file is taken in once it has stayed the same for this long. */
const STILL_MS = 3000;
const AFTER_FAILURE_MS = 60_000;

export interface Watching {
  folder?: string | undefined;
  merge?: boolean | undefined;
  /** Takes in what is there and still, and ends. */
  once?: boolean | undefined;
  signal: AbortSignal;
  onStart(folder: string): void;
  onAdded(added: Added): void;
  onFailure(error: CarrelError): void;
}

/** Adds whatever is put in the drop folder, until it is stopped. */
export async function watch(session: Session, watching: Watching): Promise<void> {
  const { once, signal, merge } = watching;
  const folder = await dropFolder(session.library, watching.folder);
  const watcher = new DropWatcher(session.library, folder);
  const pause = (ms: number): Promise<boolean> => sleep(ms, true, { signal }).catch(() => false);
  watching.onStart(folder);
  watcher.look();
  while (await pause(STILL_MS)) {
    const arrivals = watcher.look();
    try {
      if (arrivals.length > 0) {
        await session.library.refresh();
        const paths = arrivals.map(({ path }) => path);
        watching.onAdded(await add(session, paths, { merge, reason: "They were put in the drop folder" }));
        watcher.noteTaken(arrivals);
      }
    } catch (error) {
      if (once || !(error instanceof CarrelError)) throw error;
      watching.onFailure(error);
      await pause(AFTER_FAILURE_MS);
    }
    if (once) return;
  }
}
