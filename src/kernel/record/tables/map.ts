import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type MapChange = EventOf<"node.amended" | "edge.renumbered" | "retraction.proposed"> & {
  time: string;
  /** What it is about: a node's code, an edge's hash or a work's id. */
  subject: string;
  byAgent: boolean;
};

export interface Conflict extends Omit<EventOf<"conflict.noticed">, "type"> {
  time: string;
  settled: boolean;
}

export class MapTables {
  static readonly SCHEMA = [
    Table.schema("map_changes", ["subject"]),
    Table.schema("shelf"),
    Table.schema("personal"),
    Table.schema("conflicts", ["settled"]),
    Table.schema("leaning", ["on"]),
  ].join("\n");

  readonly changes: Table<MapChange>;
  /** Every number that was ever given out, and its edge. */
  readonly shelf: Table<{ seq: string; edge: string }>;
  /** The latest mark on each node that has had one. */
  readonly personal: Table<{ code: string; account: string | null }>;
  readonly conflicts: Table<Conflict>;
  /** What relied on what. Each end is `doc:<copy>`, `turn:<id>` or `edge:<hash>`. */
  readonly leaning: Table<{ by: string; on: string }>;

  constructor(database: Sqlite) {
    this.changes = new Table(database, "map_changes");
    this.shelf = new Table(database, "shelf");
    this.personal = new Table(database, "personal");
    this.conflicts = new Table(database, "conflicts");
    this.leaning = new Table(database, "leaning");
  }

  /** A pointer's range is dropped: what is retracted is a whole text. */
  lean(by: string, supports: string[]): void {
    for (const on of new Set(supports.map((support) => support.replace(/#.*/, ""))))
      this.leaning.put(`${by} ${on}`, { by, on });
  }
}
