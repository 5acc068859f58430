import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import type { Contexts } from "../../kernel/operations/operation.ts";
import { type Added, addArrivals, addedText } from "./add.ts";
import { DropWatcher, dropFolder, STILL_MS } from "./intake/drop-folder.ts";

const AFTER_FAILURE_MS = 60_000;

/** Adds whatever is put in the drop folder, until it is stopped. With `once`, it adds what is there and ends. */
export async function watch(
  { session, cwd, tell, warn }: Contexts["session"],
  { folder: given, merge, once }: { folder?: string; merge?: boolean; once?: boolean },
  signal: AbortSignal,
): Promise<Added[]> {
  const folder = await dropFolder(session.library, given && resolve(cwd, given));
  const watcher = new DropWatcher(session.library, folder);
  const pause = (ms: number): Promise<boolean> => sleep(ms, true, { signal }).catch(() => false);
  const batches: Added[] = [];
  tell(`Watching ${code(folder)}. Its files are left as they are.${once ? "" : " Ctrl-C ends this."}`);
  watcher.look();
  while (await pause(STILL_MS)) {
    const arrivals = watcher.look();
    try {
      if (arrivals.length > 0) {
        await session.library.refresh();
        // The drop folder's own name says nothing of what is put in it.
        const dropped = arrivals.map((one) => ({ ...one, folders: one.folders?.slice(1) }));
        const added = await addArrivals(session, dropped, {
          merge,
          reason: "They were put in the drop folder",
        });
        batches.push(added);
        tell(addedText(session.library, added));
        watcher.noteTaken(arrivals);
      }
    } catch (error) {
      if (once || !(error instanceof CarrelError)) throw error;
      warn(`${error.message} Carrel will try again in a minute.`);
      await pause(AFTER_FAILURE_MS);
    }
    if (once) break;
  }
  return batches;
}
