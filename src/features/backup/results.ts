import { type Actor, CARREL } from "../../base/core/actor.ts";
import { CarrelError, messageOf, systemCode } from "../../base/core/errors.ts";
import type { Library } from "../../kernel/library/library.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { destinationOf, placeOf } from "./destinations.ts";
import { draftEndOfLapses } from "./lapses.ts";
import { type BackupEvent, BackupTables } from "./record.ts";

/** Who asked for a piece of work, and why. */
export interface Requester {
  actor: Actor;
  reason: string;
  progress(message: string): void;
}

export interface Problem {
  code: string;
  /** It may name a folder or a server, so it is shown and never recorded. */
  message: string;
}

export const WORK = {
  "backup.sent": {
    subject: "Back up the library",
    kind: "backup-failed",
    failed: "The backup could not be brought up to date. `carrel mirror` says why.",
  },
  "copy.synced": {
    subject: "Sync the reading copy",
    kind: "copy-failed",
    failed:
      "The reading copy could not be brought up to date, so it may still hold what has since been withdrawn. `carrel mirror` says why.",
  },
  "backup.drilled": {
    subject: "Drill the backup",
    kind: "drill-failed",
    failed:
      "The library could not be restored whole and up to date from its backup. `carrel drill` says why.",
  },
} satisfies Record<BackupEvent["type"], { subject: string; kind: string; failed: string }>;

/** A failure raises a finding, and the next success in that place closes it. */
export async function recordResult(
  library: Library,
  { actor, reason }: Requester,
  event: BackupEvent,
): Promise<void> {
  const { subject, kind, failed } = WORK[event.type];
  const finding = { kind, about: `place:${event.place}` };
  await library.append({ subject, actor, reason }, (draft) => {
    draft.add(event);
    if (event.problems.length > 0) return draft.finding({ ...finding, message: failed }, CARREL);
    if (event.type !== "backup.drilled")
      draftEndOfLapses(draft, event.type === "backup.sent" ? "backup" : "copy", "It has been done since.");
    const status = draft.state.findings.get(findingKey(finding))?.status;
    const grounds = "It has worked since.";
    if (status && status !== "fixed")
      draft.add({ type: "fix.checked", ...finding, outcome: "confirmed", grounds, actor: CARREL });
  });
}

/** A full or forbidden disk is a result like any other. A fault of Carrel's own is thrown on. */
export function failureOf(error: unknown): CarrelError {
  if (error instanceof CarrelError) return error;
  if (!/^E[A-Z]+$/.test(systemCode(error) ?? "")) throw error;
  const remedy = "Check that the disk is connected and has room, and that you may write there.";
  return new CarrelError("not-allowed", `A file could not be read or written: ${messageOf(error)}.`, remedy);
}

export function problemOf(error: unknown): Problem {
  const { code, message } = failureOf(error);
  return { code, message };
}

export function codesOf(problems: Problem[]): string[] {
  return [...new Set(problems.map(({ code }) => code))];
}

/** Sending to a backup does not read it, so only a drill can say that it is sound again. */
export function failedDrill(library: Library): { problem: string; remedy: string } | null {
  const destination = destinationOf(library, "backup");
  const drill = destination && library.state.of(BackupTables).at("backup.drilled", placeOf(destination));
  if (!drill || drill.ok) return null;
  return {
    problem: `The last drill of the backup, on ${drill.time.slice(0, 10)}, failed.`,
    remedy: "Do not rely on that backup until `carrel drill` passes.",
  };
}
