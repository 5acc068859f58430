import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type BackupEvent = EventOf<"backup.sent" | "copy.synced" | "backup.drilled">;

/** The last attempt at one kind of work in one place, and the last that went well. */
export interface Attempts {
  type: BackupEvent["type"];
  time: string;
  ok: boolean;
  good: { time: string; event: BackupEvent } | null;
}

export class BackupTables {
  static readonly SCHEMA = Table.schema("backup_attempts");

  /** By type and place. */
  readonly attempts: Table<Attempts>;

  constructor(database: Sqlite) {
    this.attempts = new Table(database, "backup_attempts");
  }

  at(type: BackupEvent["type"], place: string): Attempts | null {
    return this.attempts.get(`${type} ${place}`);
  }

  note(event: BackupEvent, time: string): void {
    const { type, place, problems } = event;
    const ok = problems.length === 0;
    const good = ok ? { time, event } : (this.at(type, place)?.good ?? null);
    this.attempts.put(`${type} ${place}`, { type, time, ok, good });
  }
}
