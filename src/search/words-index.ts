import type { Sqlite } from "../external/sqlite.ts";
import { indexForm } from "./terms.ts";

export const SCOPES = ["store", "transcript", "map"] as const;
export type Scope = (typeof SCOPES)[number];

const LABEL_WEIGHT = 2;

/** Something findable: a range of a text, or an edge. */
export interface Place {
  id: string;
  start: number;
  end: number;
  /** Scales its rank. A bibliography matches many queries and answers few. */
  weight: number;
}

/** One full-text table for each scope. It keeps words and places; the text stays where it is. */
export class WordsIndex {
  private readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
  }

  create(): void {
    for (const scope of SCOPES) {
      this.database.run(
        `CREATE VIRTUAL TABLE IF NOT EXISTS ${scope}_words USING fts5(label, body, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2')`,
      );
      this.database.run(
        `CREATE TABLE IF NOT EXISTS ${scope}_places (id TEXT, start INTEGER, end INTEGER, weight REAL)`,
      );
      this.database.run(`CREATE INDEX IF NOT EXISTS ${scope}_places_id ON ${scope}_places (id)`);
    }
  }

  remove(scope: Scope, id: string): void {
    for (const { rowid } of this.database.all<{ rowid: number }>(
      `SELECT rowid FROM ${scope}_places WHERE id = ?`,
      [id],
    )) {
      this.database.run(`DELETE FROM ${scope}_words WHERE rowid = ?`, [rowid]);
      this.database.run(`DELETE FROM ${scope}_places WHERE rowid = ?`, [rowid]);
    }
  }

  /** `label` is what the place is known by, such as its work's title or its speaker. */
  add(scope: Scope, { id, start, end, weight }: Place, label: string, body: string): void {
    this.database.run(`INSERT INTO ${scope}_places VALUES (?, ?, ?, ?)`, [id, start, end, weight]);
    this.database.run(`INSERT INTO ${scope}_words (rowid, label, body) VALUES (last_insert_rowid(), ?, ?)`, [
      indexForm(label),
      indexForm(body),
    ]);
  }

  /** Best first. */
  match(scope: Scope, query: string, limit: number): (Place & { score: number })[] {
    return this.database.all(
      `SELECT id, start, end, weight, weight * found.score AS score
       FROM (SELECT rowid, -bm25(${scope}_words, ${LABEL_WEIGHT}, 1) AS score FROM ${scope}_words WHERE ${scope}_words MATCH ?
             ORDER BY score DESC LIMIT ?) AS found
       JOIN ${scope}_places ON ${scope}_places.rowid = found.rowid
       ORDER BY score DESC, found.rowid`,
      [query, limit],
    );
  }

  placesOf(scope: Scope, id: string): Place[] {
    return this.database.all(`SELECT * FROM ${scope}_places WHERE id = ? ORDER BY rowid`, [id]);
  }
}
