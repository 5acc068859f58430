import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export type ProposedStep = Omit<EventOf<"migration.proposed">, "type">;

export class MigrationTables {
  static readonly SCHEMA = ["migration_steps", "migration_streaks", "renderer_trials"]
    .map((name) => Table.schema(name))
    .join("\n");

  readonly steps: Table<ProposedStep>;
  /** For each migration, the clean comparisons in a row, and the time of the last comparison. */
  readonly streaks: Table<{ clean: number; time: string }>;
  /** The last run of each renderer on the golden pairs. */
  readonly trials: Table<{ passed: boolean; time: string }>;

  constructor(database: Sqlite) {
    this.steps = new Table(database, "migration_steps");
    this.streaks = new Table(database, "migration_streaks");
    this.trials = new Table(database, "renderer_trials");
  }
}
