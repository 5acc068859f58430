import type { Sqlite } from "../../external/sqlite.ts";

export class BackupTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
