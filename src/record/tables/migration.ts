import type { Sqlite } from "../../external/sqlite.ts";

export class MigrationTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
