import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { sha256 } from "../../../base/core/hash.ts";
import { cacheFolder, type Machine } from "../../../base/core/machine.ts";
import { Sqlite } from "../../../base/external/sqlite.ts";

const AMONG = "FROM vectors WHERE hash IN (SELECT value FROM json_each(?))";

/** One model's vectors, by the SHA-256 of their text. They cost money or time, so they are kept apart from any index. */
export class VectorCache {
  private readonly database: Sqlite;

  constructor(machine: Machine, binding: string) {
    const file = join(cacheFolder(machine), "embeddings", `${sha256(binding).slice(0, 24)}.sqlite`);
    this.database = Sqlite.open(file, 1);
    this.database.define("vectors", "CREATE TABLE vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL);");
    this.database.define("making", `CREATE TABLE making AS SELECT '${randomUUID()}' AS id;`);
  }

  /** Differs once the cache has been deleted, so that no index goes on with the vectors that it had. */
  making(): string {
    return this.database.get<{ id: string }>("SELECT id FROM making")?.id ?? "";
  }

  lacking<Text extends { hash: string }>(texts: Text[]): Text[] {
    const rows = this.database.all<{ hash: string }>(`SELECT hash ${AMONG}`, [hashesOf(texts)]);
    const held = new Set(rows.map(({ hash }) => hash));
    return texts.filter(({ hash }) => !held.has(hash));
  }

  /** Each has length one. */
  vectorsOf(texts: { hash: string }[]): Map<string, Float32Array> {
    const rows = this.database.all<{ hash: string; vector: Uint8Array }>(`SELECT hash, vector ${AMONG}`, [
      hashesOf(texts),
    ]);
    return new Map(rows.map(({ hash, vector }) => [hash, new Float32Array(vector.slice().buffer)]));
  }

  put(embedded: { hash: string; vector: ArrayLike<number> }[]): void {
    this.database.transaction(() => {
      for (const { hash, vector } of embedded) {
        const { buffer } = unit(vector);
        this.database.run("INSERT OR REPLACE INTO vectors VALUES (?, ?)", [hash, new Uint8Array(buffer)]);
      }
    });
  }

  close(): void {
    this.database.close();
  }
}

export function unit(vector: ArrayLike<number>): Float32Array {
  const length = Math.hypot(...Array.from(vector)) || 1;
  return Float32Array.from(vector, (part) => part / length);
}

function hashesOf(texts: { hash: string }[]): string {
  return JSON.stringify(texts.map(({ hash }) => hash));
}
