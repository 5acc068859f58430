import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { ReadOnlyLibrary } from "../../kernel/operations/operation.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { type Destination, type DestinationKind, destinationOf, placeOf } from "./destinations.ts";
import type { Drilled } from "./drill.ts";
import { drill } from "./drill.ts";
import { DAY_MS, LAPSING, lapseOf, lastDone } from "./lapses.ts";
import { backUp, copyOut, noBackup } from "./mirror.ts";
import { type BackupEvent, BackupTables } from "./record.ts";
import { type Requester, WORK } from "./results.ts";

const RECENT_DAYS = 7;
const PROBLEMS_TOLD = 5;

interface Routine extends Pick<Chore, "name" | "command"> {
  kind: DestinationKind;
  type: BackupEvent["type"];
  everyDays: number;
  done: string;
  work(library: Library, requester: Requester, to: Destination): Promise<Pick<Drilled, "ok" | "problems">>;
}

const ROUTINES: Routine[] = [
  {
    name: "backup",
    command: "carrel mirror",
    kind: "backup",
    type: "backup.sent",
    everyDays: 1,
    done: "The backup is up to date.",
    work: backUp,
  },
  {
    name: "reading copy",
    command: "carrel mirror",
    kind: "copy",
    type: "copy.synced",
    everyDays: 1,
    done: "The reading copy is up to date.",
    work: copyOut,
  },
  {
    name: "drill",
    command: "carrel drill",
    kind: "backup",
    type: "backup.drilled",
    everyDays: 365,
    done: "The library was restored whole from its backup.",
    work: (library, requester) => drill(library, requester),
  },
];

export const BACKUP_CHORES: Chore[] = ROUTINES.map((routine) => ({
  name: routine.name,
  command: routine.command,
  schedule: (library) => scheduleOf(routine, library),
  calendar: (library) => scheduleOf(routine, library),
  obstacle: (library) => obstacleTo(routine, library),
  run: (worker) => run(routine, worker),
}));

/** What to tell her when neither this machine nor, lately, any other keeps a backup. */
export function missingBackup(library: Library): { problem: string; remedy: string } | null {
  const lapse = lapseOf(library, "backup");
  if (lapse || destinationOf(library, "backup")) return lapse;
  const last = lastDone(library, "backup");
  if (last && Date.parse(daysAfter(last, RECENT_DAYS)) >= library.machine.now().getTime()) return null;
  return {
    problem: last ? `The library was last backed up on ${last.slice(0, 10)}.` : "The library has no backup.",
    remedy:
      "Run `carrel mirror --backup ADDRESS`, with a folder on another disk or an empty private git repository.",
  };
}

/** What failed is tried again the next day. */
function scheduleOf(
  { kind, type, everyDays }: Routine,
  library: ReadOnlyLibrary,
): ReturnType<Chore["schedule"]> {
  const destination = destinationOf(library, kind);
  if (!destination) return null;
  const attempts = library.state.of(BackupTables).at(type, placeOf(destination));
  if (!attempts) return { last: null, due: daysAfter(timestamp(library.machine.now()), 0) };
  const { ok, time, good } = attempts;
  return ok
    ? { last: time, due: daysAfter(time, everyDays) }
    : { last: good?.time ?? null, due: daysAfter(time, 1), since: time };
}

function obstacleTo({ kind, type }: Routine, library: Library): { last: string; message: string } | null {
  const lapse = type === LAPSING[kind].type ? lapseOf(library, kind) : null;
  return lapse?.isLost ? { last: lapse.last, message: `${lapse.problem} ${lapse.remedy}` } : null;
}

/** From the start of the day, so that a nightly run that starts a minute early does not skip a night. */
function daysAfter(time: string, days: number): string {
  return timestamp(new Date(Date.parse(time.slice(0, 10)) + days * DAY_MS));
}

/** The summary names no destination. The reasons, which may, go only to the run's own log. */
async function run({ kind, type, done, work }: Routine, worker: Worker): ReturnType<Chore["run"]> {
  const { library, progress } = worker;
  const destination = destinationOf(library, kind);
  if (!destination) throw noBackup();
  const requester = { actor: CARREL, reason: "It fell due", progress };
  const { ok, problems } = await work(library, requester, destination);
  for (const { message } of problems.slice(0, PROBLEMS_TOLD)) progress(message);
  return { ok, summary: ok ? done : WORK[type].failed };
}
