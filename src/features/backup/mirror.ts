import { CarrelError } from "../../base/core/errors.ts";
import { count } from "../../base/core/words.ts";
import { withLock } from "../../base/git/pid-lock.ts";
import type { Library } from "../../kernel/library/library.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";
import { backupAt, readAddress, refuseOwnPlace } from "./address.ts";
import {
  type Destination,
  type DestinationKind,
  destinationOf,
  placeOf,
  remember,
  shown,
} from "./destinations.ts";
import { draftEndOfLapses, LAPSING } from "./lapses.ts";
import { type Copied, syncReadingCopy } from "./reading-copy.ts";
import { BackupTables } from "./record.ts";
import { codesOf, failureOf, type Problem, problemOf, type Requester, recordResult } from "./results.ts";
import { type Sent, sendBackup } from "./send.ts";

export interface Outcome<Done> {
  ok: boolean;
  /** With no password. */
  address: string;
  done: Done | null;
  problems: Problem[];
}

export interface Mirrored {
  ok: boolean;
  backup: Outcome<Sent> | null;
  copy: Outcome<Copied> | null;
}

/** Brings both destinations up to date. `typed` are new ones, with folders relative to `cwd`. */
export async function mirror(
  library: Library,
  requester: Requester,
  { cwd, ...typed }: { cwd: string; backup?: string | undefined; copy?: string | undefined },
): Promise<Mirrored> {
  const [toBackup, toCopy] = (["backup", "copy"] as const).map((kind): Destination | null => {
    const address = typed[kind];
    return address === undefined
      ? destinationOf(library, kind)
      : { address: readAddress(kind, address, cwd), from: "command" };
  });
  if (!toBackup && !toCopy) throw noBackup();
  const backup = toBackup ? await backUp(library, requester, toBackup) : null;
  const copy = toCopy ? await copyOut(library, requester, toCopy) : null;
  return { ok: backup?.ok !== false && copy?.ok !== false, backup, copy };
}

/** This machine stops writing to a destination, and does not call it overdue. */
export async function forget(library: Library, requester: Requester, kind: DestinationKind): Promise<void> {
  remember(library, kind);
  const heading = {
    subject: `Forget the ${LAPSING[kind].name}`,
    actor: requester.actor,
    reason: requester.reason,
  };
  await library.append(heading, (draft) => draftEndOfLapses(draft, kind, "It was ended on purpose."));
}

export function noBackup(): CarrelError {
  return new CarrelError(
    "usage",
    "This machine knows of no backup for the library.",
    "Run `carrel mirror --backup ADDRESS`, with a folder on another disk or an empty private git repository.",
  );
}

export async function backUp(
  library: Library,
  requester: Requester,
  destination: Destination,
): Promise<Outcome<Sent>> {
  const place = placeOf(destination);
  requester.progress("Sending the backup.");
  const { address, done, problems } = await attempt(library, "backup", destination, async (to) => {
    const backup = await backupAt(library, to);
    const attempts = library.state.of(BackupTables);
    // A backup that has vanished is more likely on an unplugged disk than in need of making again.
    await backup.prepare({
      create: destination.from === "command" || !attempts.at("backup.sent", place)?.good,
    });
    const everyLargeFile =
      !attempts.at("backup.sent", place)?.ok || attempts.at("backup.drilled", place)?.ok === false;
    return sendBackup(library, backup, { everyLargeFile });
  });
  if (done && done.lost.length > 0) {
    const message = `The backup lacks ${count(done.lost.length, "large file")} that the library could not give. Check that Git LFS is installed, and run \`carrel crawl\`.`;
    problems.push({ code: "large-file", message });
  }
  const record = done?.record ?? library.home.tip(RECORD_BRANCH) ?? "";
  const main = done?.main ?? library.main.commit;
  const result = { place, problems: codesOf(problems), record, main };
  if (isKept(destination, done)) await recordResult(library, requester, { type: "backup.sent", ...result });
  return { ok: problems.length === 0, address, done, problems };
}

export async function copyOut(
  library: Library,
  requester: Requester,
  destination: Destination,
): Promise<Outcome<Copied>> {
  requester.progress("Syncing the reading copy.");
  const { address, done, problems } = await attempt(library, "copy", destination, (to) =>
    syncReadingCopy(library, to),
  );
  const result = { place: placeOf(destination), problems: codesOf(problems), main: library.main.commit };
  if (isKept(destination, done)) await recordResult(library, requester, { type: "copy.synced", ...result });
  return { ok: problems.length === 0, address, done, problems };
}

/** A new address that did not work leaves nothing behind: no setting, no entry and no finding. */
function isKept({ from }: Destination, done: object | null): boolean {
  return from !== "command" || done !== null;
}

async function attempt<Done>(
  library: Library,
  kind: DestinationKind,
  destination: Destination,
  work: (address: string) => Promise<Done>,
): Promise<Omit<Outcome<Done>, "ok">> {
  let address = "";
  try {
    const whole = readAddress(kind, destination.address, process.cwd());
    address = shown(whole);
    await refuseOwnPlace(library, whole);
    const done = await withLock(library.repository.privatePath(`${kind}.pid`), () => work(whole));
    if (destination.from !== "environment") remember(library, kind, whole);
    return { address, done, problems: [] };
  } catch (error) {
    if (destination.from === "command" && failureOf(error).code === "bad-input") throw error;
    return { address, done: null, problems: [problemOf(error)] };
  }
}
