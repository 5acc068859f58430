import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";

export interface DecisionRow {
  sitting: number;
  words: string;
  by: Actor;
  time: string;
}

export class ColloquyTables {
  static readonly SCHEMA = Table.schema("sitting_decisions", ["sitting"]);

  /** By the pointer to their words. */
  readonly decisions: Table<DecisionRow>;

  constructor(database: Sqlite) {
    this.decisions = new Table(database, "sitting_decisions");
  }
}
