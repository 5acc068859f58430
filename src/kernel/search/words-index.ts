import type { Sqlite } from "../../base/external/sqlite.ts";
import type { Section } from "./sections.ts";

export const SCOPES = ["store", "transcript", "map"] as const;
export type Scope = (typeof SCOPES)[number];

/** Each conversation has a run of this many keys to itself. */
export const KEYS_PER_CONVERSATION = 2 ** 26;

/** Something findable: a range of a text, or an edge. */
export interface Place {
  /** The passages of a source, and the turns of a conversation, have consecutive keys. */
  key: number;
  id: string;
  start: number;
  end: number;
  /** `body` for a turn or an edge. */
  section: Section;
  /** What it is known by, such as its work's title or its speaker. Like `body`, in the form of `indexForm`. */
  label: string;
  body: string;
}

/** How often a place mentions a term: 4 times or more, 2 or 3 times, or once. A search reads them in this order, and may stop early. */
export const TIERS = [3, 2, 1] as const;
export type Tier = (typeof TIERS)[number];

/** The least of some keys, the greatest, and all of them as JSON. */
type KeySet = [number, number, string];

/** Tallies that are kept beside those of the tokens, which all end in a digit. */
export const TOTALS = { places: "places", characters: "characters" };

export function tokenOf(term: string, tier: Tier): string {
  return `${term}${tier}`;
}

/**
 * For each scope: its places, an FTS5 table from tokens to their keys, and a tally of each token. FTS5's own ranking
 * is not used, because it reads every match of every term.
 */
export class WordsIndex {
  protected readonly database: Sqlite;
  protected readonly scope: Scope;

  /** The only texts whose places are found, if not all. */
  private readonly ids: string[] | undefined;
  private keysOfIds: KeySet | undefined;

  constructor(database: Sqlite, scope: Scope, ids?: string[]) {
    this.ids = ids;
    this.database = database;
    this.scope = scope;
  }

  create(): void {
    const { database, scope } = this;
    database.run(
      `CREATE VIRTUAL TABLE IF NOT EXISTS ${scope}_words USING fts5(tokens, content='', detail=none, columnsize=0, tokenize=ascii)`,
    );
    database.run(
      `CREATE TABLE IF NOT EXISTS ${scope}_places (key INTEGER PRIMARY KEY, id TEXT, start INTEGER, end INTEGER, section TEXT, label TEXT, body TEXT)`,
    );
    database.run(`CREATE INDEX IF NOT EXISTS ${scope}_places_id ON ${scope}_places (id)`);
    database.run(
      `CREATE TABLE IF NOT EXISTS ${scope}_tallies (token TEXT PRIMARY KEY, tally INTEGER) WITHOUT ROWID`,
    );
  }

  /** How many places hold each token. One that none holds may be left out. */
  tallies(tokens: string[]): Map<string, number> {
    return new Map(
      this.list<[string, number]>(
        `SELECT json_group_array(json_array(token, tally)) AS list FROM ${this.scope}_tallies WHERE token IN (SELECT value FROM json_each(?))`,
        [JSON.stringify(tokens)],
      ),
    );
  }

  /** The keys of places that hold a token from each group, the highest first: of turns, the latest conversations. */
  keysWith(groups: string[][], limit: number): number[] {
    const words = `${this.scope}_words`;
    const match = groups.map((tokens) => `("${tokens.join('" OR "')}")`).join(" AND ");
    this.keysOfIds ??= this.ids && this.keysOf(this.ids);
    const within = this.keysOfIds;
    // The range spares FTS5 the rest of the library. With the plus, it reads the matches once, and not again for each key.
    const among =
      "AND rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER) AND +rowid IN (SELECT value FROM json_each(?))";
    return this.list(
      `SELECT json_group_array(rowid) AS list FROM (SELECT rowid FROM ${words} WHERE ${words} MATCH ? ${within ? among : ""} ORDER BY rowid DESC LIMIT ?)`,
      [match, ...(within ?? []), limit],
    );
  }

  at(keys: number[]): Place[] {
    return this.places("key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  }

  /** The ids of the texts that have these places. */
  idsAt(keys: number[]): string[] {
    return this.list(
      `SELECT json_group_array(id) AS list FROM ${this.scope}_places WHERE key IN (SELECT value FROM json_each(?))`,
      [JSON.stringify(keys)],
    );
  }

  /** In reading order. */
  placesOf(id: string): Place[] {
    return this.places("id = ?", id).sort((a, b) => a.key - b.key);
  }

  /** Those of these keys whose places are still indexed, and lie in none of the `withdrawn` texts. */
  standing(keys: number[], withdrawn: string[]): number[] {
    return this.list(
      `SELECT json_group_array(key) AS list FROM ${this.scope}_places
       WHERE key IN (SELECT value FROM json_each(?)) AND body != '' AND id NOT IN (SELECT value FROM json_each(?))`,
      [JSON.stringify(keys), JSON.stringify(withdrawn)],
    );
  }

  /** The highest key in use from `first` to `last`. */
  lastKey(first: number, last: number): number | null {
    const sql = `SELECT max(key) AS key FROM ${this.scope}_places WHERE key BETWEEN ? AND ?`;
    return this.database.get<{ key: number | null }>(sql, [first, last])?.key ?? null;
  }

  private keysOf(ids: string[]): KeySet {
    return this.list<number | string>(
      `SELECT json_array(ifnull(min(key), 1), ifnull(max(key), 0), '' || json_group_array(key)) AS list
       FROM ${this.scope}_places WHERE id IN (SELECT value FROM json_each(?))`,
      [JSON.stringify(ids)],
    ) as KeySet;
  }

  private places(condition: string, value: string): Place[] {
    return this.list(
      `SELECT json_group_array(json_object('key', key, 'id', id, 'start', start, 'end', end, 'section', section, 'label', label, 'body', body)) AS list
       FROM ${this.scope}_places WHERE ${condition}`,
      [value],
    );
  }

  /** Many rows cross from WebAssembly much faster as one JSON text. */
  private list<Item>(sql: string, values: (string | number)[]): Item[] {
    return JSON.parse(this.database.get<{ list: string }>(sql, values)?.list ?? "[]") as Item[];
  }
}
