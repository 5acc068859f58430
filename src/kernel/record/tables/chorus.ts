import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type GroveRow = (EventOf<"grove.planted"> | EventOf<"grove.grown">) & {
  time: string;
  actor: string;
  pruned: { by: string; time: string; reason: string } | null;
};

export class ChorusTables {
  static readonly SCHEMA = [Table.schema("chorus_index"), Table.schema("grove")].join("\n");

  /** What each sitting did to the shared index. */
  readonly index: Table<EventOf<"chorus.indexed">>;
  /** By the file's number. None is ever deleted, so the next number follows from the count. */
  readonly grove: Table<GroveRow>;

  constructor(database: Sqlite) {
    this.index = new Table(database, "chorus_index");
    this.grove = new Table(database, "grove");
  }
}
