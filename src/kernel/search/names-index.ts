import type { Sqlite } from "../../base/external/sqlite.ts";
import { indexForm, termsOf } from "./terms.ts";

const TERMS_LOOKED_UP = 600;
const NODES_PER_TERM = 25;
const SHORTLIST = 300;

export interface NearName {
  code: string;
  /** How much of one of its names the text has, from above 0 to 1. */
  share: number;
}

/**
 * Nodes by the words in their names. Full-text ranking reads every match of a word; this reads only the few shortest
 * names under each, so a look-up costs the same in a registry of any size.
 */
export class NamesIndex {
  private readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
  }

  create(): void {
    this.database.run("CREATE TABLE IF NOT EXISTS names_indexed (code TEXT PRIMARY KEY, names TEXT)");
    this.database.run(
      "CREATE TABLE IF NOT EXISTS name_terms (term TEXT, size INTEGER, code TEXT, PRIMARY KEY (term, size, code)) WITHOUT ROWID",
    );
    this.database.run("CREATE INDEX IF NOT EXISTS name_terms_code ON name_terms (code)");
  }

  put(code: string, names: string[]): void {
    const stored = JSON.stringify(names);
    if (stored === JSON.stringify(this.namesOf([code]).get(code) ?? [])) return;
    this.database.run("INSERT OR REPLACE INTO names_indexed VALUES (?, ?)", [code, stored]);
    this.database.run("DELETE FROM name_terms WHERE code = ?", [code]);
    for (const terms of names.map((name) => indexForm(name).split(" ")))
      for (const term of terms)
        this.database.run("INSERT OR IGNORE INTO name_terms VALUES (?, ?, ?)", [term, terms.length, code]);
  }

  /** Best first: by the share of a name that the text has, then by how few other names have those words. */
  near(text: string, limit: number): NearName[] {
    const said = termsOf(text);
    const rarity = new Map<string, number>();
    // The end of a long exchange is what has not been mapped yet.
    for (const term of said.slice(-TERMS_LOOKED_UP)) {
      const rows = this.database.all<{ code: string }>(
        "SELECT code FROM name_terms WHERE term = ? ORDER BY size, code LIMIT ?",
        [term, NODES_PER_TERM],
      );
      const codes = new Set(rows.map(({ code }) => code));
      for (const code of codes) rarity.set(code, (rarity.get(code) ?? 0) + 1 / codes.size);
    }
    const present = new Set(said);
    const shareOf = (terms: string[]): number =>
      terms.filter((term) => present.has(term)).length / (terms.length || 1);
    const codes = [...rarity]
      .sort(([, a], [, b]) => b - a)
      .slice(0, SHORTLIST)
      .map(([code]) => code);
    const names = this.namesOf(codes);
    return codes
      .map((code) => ({ code, share: Math.max(...(names.get(code) ?? []).map(termsOf).map(shareOf)) }))
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share)
      .slice(0, limit);
  }

  private namesOf(codes: string[]): Map<string, string[]> {
    const row = this.database.get<{ list: string }>(
      "SELECT json_group_array(json_array(code, json(names))) AS list FROM names_indexed WHERE code IN (SELECT value FROM json_each(?))",
      [JSON.stringify(codes)],
    );
    return new Map(JSON.parse(row?.list ?? "[]") as [string, string[]][]);
  }
}
