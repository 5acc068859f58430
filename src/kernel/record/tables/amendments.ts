import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type Amendment = Omit<EventOf<"amendment.proposed">, "type"> & { by: Actor; time: string };

export class AmendmentTables {
  static readonly SCHEMA = [
    Table.schema("amendments", ["kind", "turn"]),
    Table.schema("stand_ins", ["operator"]),
    Table.schema("approvals"),
  ].join("\n");

  readonly proposed: Table<Amendment>;
  /** Edges that were filed as `RT` for want of an operator, by hash, until something is proposed in their place. */
  readonly standIns: Table<{ edge: string; operator: string }>;
  /** Who has approved each commit. */
  readonly approvals: Table<{ by: Actor[] }>;

  constructor(database: Sqlite) {
    this.proposed = new Table(database, "amendments");
    this.standIns = new Table(database, "stand_ins");
    this.approvals = new Table(database, "approvals");
  }
}
