import type { Sqlite } from "../../external/sqlite.ts";

export class RoundtableTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
