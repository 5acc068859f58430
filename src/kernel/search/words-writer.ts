import { type Place, TOTALS, tokenOf, WordsIndex } from "./words-index.ts";

const MOST_PENDING = 5000;
const KEY_DIGITS = 11;
const LABEL_MENTIONS = 2;

/** Changes one scope's index, within one transaction, which must end with `flush`. */
export class WordsWriter extends WordsIndex {
  private readonly pending = new Map<number, string>();
  private readonly changes = new Map<string, number>();

  /** A place with no words keeps its key, and counts for nothing. */
  add(place: Place): void {
    const { key, id, start, end, section, label, body } = place;
    const row = [key, id, start, end, section, label, body];
    this.database.run(`INSERT INTO ${this.scope}_places VALUES (?, ?, ?, ?, ?, ?, ?)`, row);
    const tokens = this.tally(place, 1);
    if (tokens) this.pending.set(key, tokens);
    if (this.pending.size >= MOST_PENDING) this.flush();
  }

  /** Keys come from the hash, so that they do not depend on the order of arrival. A gap parts them from any others. */
  addUnderHash(hash: string, places: Omit<Place, "key" | "id">[]): void {
    let first = Number.parseInt(hash.slice(0, KEY_DIGITS), 16);
    for (;;) {
      const taken = this.lastKey(first - 1, first + places.length);
      if (taken === null) break;
      first = taken + 2;
    }
    for (const [i, place] of places.entries()) this.add({ ...place, id: hash, key: first + i });
  }

  /** Leaves the index as if they had never been added, and returns them. */
  remove(id: string): Place[] {
    const words = `${this.scope}_words`;
    const places = this.placesOf(id);
    for (const place of places) {
      const tokens = this.tally(place, -1);
      if (tokens && !this.pending.delete(place.key))
        this.database.run(
          `INSERT INTO ${words} (${words}, rowid, tokens) VALUES ('delete', CAST(? AS INTEGER), ?)`,
          [place.key, tokens],
        );
      this.database.run(`DELETE FROM ${this.scope}_places WHERE key = ?`, [place.key]);
    }
    return places;
  }

  flush(): void {
    if (this.changes.size === 0) return;
    // FTS5 starts a new segment whenever a key is lower than the one before.
    this.database.run(
      `INSERT INTO ${this.scope}_words (rowid, tokens) SELECT value ->> 0, value ->> 1 FROM json_each(?)`,
      [JSON.stringify([...this.pending].sort(([a], [b]) => a - b))],
    );
    this.database.run(
      `INSERT INTO ${this.scope}_tallies SELECT key, value FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET tally = tally + excluded.tally`,
      [`{${Array.from(this.changes, ([token, by]) => `${JSON.stringify(token)}:${by}`).join()}}`],
    );
    this.pending.clear();
    this.changes.clear();
  }

  /** Counts a place in or out, and returns its tokens. */
  private tally(place: Place, sign: 1 | -1): string {
    const tokens = tokensOf(place);
    if (tokens.length === 0) return "";
    const change = (token: string, by: number): unknown =>
      this.changes.set(token, (this.changes.get(token) ?? 0) + by);
    for (const token of tokens) change(token, sign);
    change(TOTALS.places, sign);
    change(TOTALS.characters, sign * place.body.length);
    return tokens.join(" ");
  }
}

function tokensOf({ label, body }: Place): string[] {
  const mentions = new Map<string, number>();
  for (const term of label.split(" ")) mentions.set(term, LABEL_MENTIONS);
  for (const term of body.split(" ")) mentions.set(term, (mentions.get(term) ?? 0) + 1);
  mentions.delete("");
  return Array.from(mentions, ([term, count]) => tokenOf(term, count > 3 ? 3 : count > 1 ? 2 : 1));
}
