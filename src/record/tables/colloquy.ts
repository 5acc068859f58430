import type { Sqlite } from "../../external/sqlite.ts";

export class ColloquyTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
