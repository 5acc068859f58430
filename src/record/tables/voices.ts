import type { Sqlite } from "../../external/sqlite.ts";

export class VoicesTables {
  static readonly SCHEMA = "";

  constructor(_database: Sqlite) {}
}
