import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Cell, Table } from "../../../base/external/table.ts";
import type { ScoreOverride, Tally } from "../rows.ts";

export interface Pace {
  /** How many replies the library has had. A burst is measured in these. */
  replies: number;
  /** The last finding that a notice of a burst has counted. */
  noticedThrough: number;
  /** Whether an administrator has ever looked at the findings. */
  looked: boolean;
}

export interface Dashboard {
  thread: number | null;
  /** `since` is the first of the claims that have not yet led to a recorded issue. */
  claim: { worker: string; until: string; since: string } | null;
}

/** What waits for her, and what was passed over. The findings themselves are `RecordState.findings`. */
export class AttentionTables {
  static readonly SCHEMA = [
    Table.schema("pace"),
    Table.schema("dashboard"),
    Table.schema("unused", ["source"]),
    Table.schema("score_overrides"),
  ].join("\n");

  readonly pace: Cell<Pace>;
  readonly dashboard: Cell<Dashboard>;
  /** By pointer: each passage that was retrieved and not cited, with the last reply that passed it over. */
  readonly unused: Table<{ pointer: string; source: string; turn: string }>;
  /** By reply. */
  readonly overrides: Table<ScoreOverride>;
  private readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
    this.pace = new Cell<Pace>(database, "pace", { replies: 0, noticedThrough: 0, looked: false });
    this.dashboard = new Cell<Dashboard>(database, "dashboard", { thread: null, claim: null });
    this.unused = new Table(database, "unused");
    this.overrides = new Table(database, "score_overrides");
  }

  /** Every reply asks for this, so it is counted in the indexes, and no row is read. */
  tally(): Tally {
    const sql = `SELECT (SELECT count(*) FROM findings WHERE row ->> 'unseen' = 1) AS findings,
      (SELECT count(*) FROM proposals WHERE row ->> 'status' = 'open') AS proposals`;
    return { findings: 0, proposals: 0, ...this.database.get<Tally>(sql) };
  }
}
