import wasm from "node-sqlite3-wasm";

/** Plain FTS5: Porter stems, any word of the query, and BM25 as it comes. Gives the first ten names for each query. */
export function plainFts(texts: { name: string; text: string }[], queries: string[]): string[][] {
  const database = new wasm.Database(":memory:");
  try {
    database.exec("CREATE VIRTUAL TABLE texts USING fts5(name UNINDEXED, text, tokenize='porter unicode61')");
    database.run("INSERT INTO texts SELECT value ->> 'name', value ->> 'text' FROM json_each(?)", [
      JSON.stringify(texts),
    ]);
    return queries.map((query) => {
      const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))];
      const match = words.map((word) => `"${word}"`).join(" OR ") || '""';
      return database
        .all("SELECT name FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 10", [match])
        .map(({ name }) => String(name));
    });
  } finally {
    database.close();
  }
}
