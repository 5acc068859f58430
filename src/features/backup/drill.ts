import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import type { Library } from "../../kernel/library/library.ts";
import { checkLibrary } from "../custody/check.ts";
import { replayLibrary } from "../custody/replay.ts";
import { backupAt, readAddress, refuseOwnPlace } from "./address.ts";
import { destinationOf, placeOf, shown } from "./destinations.ts";
import { freshnessOf } from "./freshness.ts";
import { noBackup } from "./mirror.ts";
import { type Restored, restore } from "./restore.ts";
import { codesOf, type Problem, problemOf, type Requester, recordResult } from "./results.ts";

export interface Drilled {
  ok: boolean;
  address: string;
  /** Null when nothing could be restored. */
  restored: Restored | null;
  calls: number;
  matched: number;
  problems: Problem[];
}

/** Restores the backup, examines it, and records the result. The folder `into` is kept; a temporary one is not. */
export async function drill(library: Library, requester: Requester, into?: string): Promise<Drilled> {
  const destination = destinationOf(library, "backup");
  if (!destination) throw noBackup();
  if (into) await refuseUnlessEmpty(library, into);
  const place = placeOf(destination);
  const folder = into ?? mkdtempSync(join(tmpdir(), "carrel-drill-"));
  const found: Omit<Drilled, "ok"> = { address: "", restored: null, calls: 0, matched: 0, problems: [] };
  try {
    const address = readAddress("backup", destination.address, process.cwd());
    found.address = shown(address);
    const backup = await backupAt(library, address);
    await backup.prepare({ create: false });
    requester.progress("Restoring from the backup.");
    const restored = await restore(backup, folder);
    found.restored = restored;
    // Another machine may have sent the backup entries that this one has not yet read.
    await library.refresh();
    for (const hash of restored.lost)
      found.problems.push({
        code: "large-file",
        message: `The backup cannot give the large file ${hash} whole. \`carrel mirror\` sends it again.`,
      });
    found.problems.push(...(await freshnessOf(library, restored, place)));
    requester.progress("Checking and replaying what was restored.");
    const checked = await checkLibrary(folder, library.machine);
    const { calls, matched, faults } = await replayLibrary(folder, library.machine);
    Object.assign(found, { calls, matched });
    const codes = new Map<string, string>();
    for (const { rule, where, message } of [...checked.faults, ...faults])
      codes.set(`${where}: ${message}`, rule);
    for (const [message, code] of codes) found.problems.push({ code, message });
  } catch (error) {
    found.problems.push(problemOf(error));
  } finally {
    if (!into) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  const { restored, calls, matched, problems } = found;
  await recordResult(library, requester, {
    type: "backup.drilled",
    place,
    problems: codesOf(problems),
    record: restored?.record ?? null,
    calls,
    matched,
  });
  return { ok: problems.length === 0, ...found };
}

async function refuseUnlessEmpty(library: Library, folder: string): Promise<void> {
  await refuseOwnPlace(library, folder);
  if (!existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0)) return;
  throw new CarrelError("bad-input", `${folder} is not an empty folder.`, "Name a new or empty one.");
}
