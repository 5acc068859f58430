import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type VoiceChange = EventOf<"voice.proposed">;
export type Passing = EventOf<"token.passed"> & { by: Actor; time: string };

export class VoicesTables {
  static readonly SCHEMA = [
    Table.schema("voices_proposed", ["voice"]),
    Table.schema("adoptions", ["voice", "turn"]),
    Table.schema("memory_notes", ["voice"]),
    Table.schema("token_passings", ["type", "turn"]),
  ].join("\n");

  /** By `change`. */
  readonly proposed: Table<VoiceChange>;
  readonly adoptions: Table<EventOf<"memory.adopted"> & { time: string }>;
  /** By the turn that was being answered. */
  readonly notes: Table<EventOf<"memory.noted"> & { time: string }>;
  readonly passings: Table<Passing>;

  constructor(database: Sqlite) {
    this.proposed = new Table(database, "voices_proposed");
    this.adoptions = new Table(database, "adoptions");
    this.notes = new Table(database, "memory_notes");
    this.passings = new Table(database, "token_passings");
  }

  /** Oldest first. */
  latestPassings(most: number): Passing[] {
    return this.passings.last("type", "token.passed", most);
  }

  tokenHolder(): string | null {
    return this.latestPassings(1)[0]?.to ?? null;
  }
}
