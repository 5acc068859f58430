import type { Sqlite } from "../../external/sqlite.ts";

export class CrawlTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
