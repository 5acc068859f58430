import type { Sqlite } from "../../external/sqlite.ts";

export class ChorusTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
