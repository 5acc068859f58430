import { z } from "zod";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import type { Folding, RecordPart } from "../../kernel/record/folds/fold.ts";

/** `place` tells destinations apart without naming one. `problems` are codes, and none means that all went well. */
const Attempt = { place: z.string(), problems: z.array(z.string()) };

const EVENTS = [
  /** `record` and `main` are the commits that were to be sent. */
  z.object({ type: z.literal("backup.sent"), ...Attempt, record: z.string(), main: z.string() }),
  z.object({ type: z.literal("copy.synced"), ...Attempt, main: z.string() }),
  /** Her word on whether a work or an edge that comes from the transcript may go into the reading copy. */
  z.object({
    type: z.literal("copy.allowed"),
    of: z.enum(["work", "edge"]),
    id: z.string(),
    allowed: z.boolean(),
    reason: z.string(),
  }),
  /** `record` is the commit that was restored, if any was. */
  z.object({
    type: z.literal("backup.drilled"),
    ...Attempt,
    record: z.string().nullable(),
    calls: z.int().min(0),
    matched: z.int().min(0),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type BackupEvent = EventOf<"backup.sent" | "copy.synced" | "backup.drilled">;

/** The last attempt at one kind of work in one place, and the last that went well. */
export interface Attempts {
  type: BackupEvent["type"];
  time: string;
  ok: boolean;
  good: { time: string; event: BackupEvent } | null;
}

export class BackupTables extends Tables {
  /** By type and place. */
  readonly attempts = this.table<Attempts>("backup_attempts");
  /** By a work's id or an edge's hash. */
  readonly allowances = this.table<{ allowed: boolean }>("copy_allowances");

  at(type: BackupEvent["type"], place: string): Attempts | null {
    return this.attempts.get(`${type} ${place}`);
  }
}

function noteAttempt(event: BackupEvent, { state, time }: Folding): void {
  const { type, place, problems } = event;
  const tables = state.of(BackupTables);
  const ok = problems.length === 0;
  const good = ok ? { time, event } : (tables.at(type, place)?.good ?? null);
  tables.attempts.put(`${type} ${place}`, { type, time, ok, good });
}

export const BACKUP_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: BackupTables,
  folds: {
    "backup.sent": noteAttempt,
    "copy.synced": noteAttempt,
    "backup.drilled": noteAttempt,
    "copy.allowed": ({ id, allowed }, { state }) => state.of(BackupTables).allowances.put(id, { allowed }),
  },
};
