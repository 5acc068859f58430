import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type GrantUse = EventOf<"draft.written" | "command.started" | "command.ended"> & { entry: number };

export class GrantTables {
  static readonly SCHEMA = [
    Table.schema("grants_proposed", ["grant"]),
    Table.schema("grants_revoked"),
    Table.schema("grant_uses", ["grant", "turn"]),
    Table.schema("drafts"),
  ].join("\n");

  /** By the hash of the file. */
  readonly proposed: Table<EventOf<"grant.proposed">>;
  readonly revoked: Table<{ by: Actor; time: string; reason: string }>;
  readonly uses: Table<GrantUse>;
  /** The latest version of each, by name. */
  readonly drafts: Table<EventOf<"draft.written">>;

  constructor(database: Sqlite) {
    this.proposed = new Table(database, "grants_proposed");
    this.revoked = new Table(database, "grants_revoked");
    this.uses = new Table(database, "grant_uses");
    this.drafts = new Table(database, "drafts");
  }
}
