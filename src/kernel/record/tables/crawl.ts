import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Cell, Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export interface CrawlProgress {
  /** When the library was founded, which is when its first crawl falls due. */
  founded: string | null;
  last: { time: string; commit: string; unchecked: string[] } | null;
  /** Where the next slice starts. */
  next: number;
}

export class CrawlTables {
  static readonly SCHEMA = [Table.schema("crawl_progress"), Table.schema("chore_claims")].join("\n");

  readonly progress: Cell<CrawlProgress>;
  /** By the chore's name. */
  readonly claims: Table<EventOf<"chore.claimed">>;

  constructor(database: Sqlite) {
    this.progress = new Cell<CrawlProgress>(database, "crawl_progress", {
      founded: null,
      last: null,
      next: 0,
    });
    this.claims = new Table(database, "chore_claims");
  }
}
