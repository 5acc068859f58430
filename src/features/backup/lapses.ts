import { CARREL } from "../../base/core/actor.ts";
import { isAhead } from "../../base/core/machine.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { ReadOnlyLibrary } from "../../kernel/operations/operation.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { type DestinationKind, destinationOf, lastChoice, placeOf } from "./destinations.ts";
import { BackupTables } from "./record.ts";

export const DAY_MS = 86_400_000;
/** How long until it is overdue when this machine has no address: another machine may be doing it every night. */
const DAYS_WITHOUT_ADDRESS = 3;
/** And when it has one: she may be doing it by hand. */
const DAYS_WITH_ADDRESS = 7;

export const LAPSING = {
  backup: { name: "backup", type: "backup.sent", finding: "backup-overdue", option: "--backup ADDRESS" },
  copy: {
    name: "reading copy",
    type: "copy.synced",
    finding: "copy-overdue",
    option: "--copy REMOTE:FOLDER",
  },
} as const;

/** A backup or reading copy that the record knows of, and that is no longer being brought up to date. */
export interface Lapse {
  kind: string;
  /** Each lapse is a finding of its own. */
  about: string;
  last: string;
  /** This machine has no address for it. */
  isLost: boolean;
  problem: string;
  remedy: string;
}

/** When one last went well, at any place. A time that is still to come proves nothing, and so is the last resort. */
export function lastDone({ state, machine }: ReadOnlyLibrary, kind: DestinationKind): string | null {
  const times = state
    .of(BackupTables)
    .attempts.all()
    .flatMap(({ type, good }) => (type === LAPSING[kind].type && good ? good.time : []));
  return times.sort().findLast((time) => !isAhead(time, machine.now())) ?? times[0] ?? null;
}

export function lapseOf(library: ReadOnlyLibrary, kind: DestinationKind): Lapse | null {
  const { state, machine } = library;
  const { name, type, finding, option } = LAPSING[kind];
  const last = lastDone(library, kind);
  if (!last) return null;
  const destination = destinationOf(library, kind);
  const choice = destination ? null : lastChoice(library, kind);
  // A failure has a finding of its own.
  const hasFailed = destination && state.of(BackupTables).at(type, placeOf(destination))?.ok === false;
  if (choice === "forgotten" || hasFailed) return null;
  const isMisdated = isAhead(last, machine.now());
  const days = (machine.now().getTime() - Date.parse(last)) / DAY_MS;
  if (choice !== "named" && !isMisdated && days <= (destination ? DAYS_WITH_ADDRESS : DAYS_WITHOUT_ADDRESS))
    return null;
  const about = `since:${last}`;
  if (state.findings.get(findingKey({ kind: finding, about }))?.status === "expected") return null;

  const when = isMisdated
    ? `the last one is dated ${last.slice(0, 10)}, so a clock was wrong, or is`
    : `it was last done on ${last.slice(0, 10)}`;
  const cause =
    " Its address is not known here, as happens when the library's folder is renamed or CARREL_HOME changes.";
  return {
    ...{ kind: finding, about, last },
    isLost: !destination,
    problem: `The ${name} is overdue: ${when}.${destination ? "" : cause}`,
    remedy: destination
      ? "Run `carrel mirror`."
      : `Name it again with \`carrel mirror ${option}\`, or end it with \`carrel mirror --forget ${kind}\`.`,
  };
}

function lapsesOf(library: Library): Lapse[] {
  return (["backup", "copy"] as const).flatMap((kind) => lapseOf(library, kind) ?? []);
}

/** The lapses for which this machine has no address, except those that this run has just raised as findings. */
export function untoldLapses(library: Library): Lapse[] {
  return lapsesOf(library).filter((lapse) => lapse.isLost && !library.raised.has(findingKey(lapse)));
}

export function draftLapses(draft: Drafting, library: Library, turn?: string): void {
  for (const { kind, about, problem, remedy } of lapsesOf(library))
    draft.findingUnder(turn, { kind, about, message: `${problem} ${remedy}` }, CARREL);
}

export function draftEndOfLapses(draft: Drafting, kind: DestinationKind, grounds: string): void {
  for (const { kind: found, about, status } of draft.state.findings.where("kind", LAPSING[kind].finding))
    if (!["fixed", "expected"].includes(status))
      draft.add({ type: "fix.checked", kind: found, about, outcome: "confirmed", grounds, actor: CARREL });
}
