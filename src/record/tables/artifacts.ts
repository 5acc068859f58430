import type { Sqlite } from "../../external/sqlite.ts";

export class ArtifactTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
