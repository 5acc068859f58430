import { readPointer } from "../../base/core/pointer.ts";
import { onBoundary } from "../../base/core/span.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";

/**
 * The bytes of every turn and approved access copy, kept in the index so that a pointer resolves without git. Withheld
 * and retracted words are here too: whatever is going to a reader is fetched through `disclosure/withdrawn.ts`.
 */
export class Texts {
  private readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
    database.define("texts", "CREATE TABLE texts (key TEXT PRIMARY KEY, bytes BLOB NOT NULL);");
  }

  put(kind: "turn" | "doc", id: string, bytes: Buffer): void {
    this.database.run("INSERT OR REPLACE INTO texts VALUES (?, coalesce(?, x''))", [`${kind}:${id}`, bytes]);
  }

  /** Null when there is no such text, or the range runs past its end or splits a character. */
  bytes(pointerText: string): Buffer | null {
    const pointer = readPointer(pointerText);
    if (!pointer) return null;
    const key = `${pointer.kind}:${pointer.id}`;
    if (!pointer.span) return this.select("bytes", [key])?.bytes ?? null;
    const length = pointer.span.end - pointer.span.start;
    // One byte more than the range shows whether it ends between two characters.
    const found = this.select("substr(bytes, ?, ?)", [pointer.span.start + 1, length + 1, key]);
    if (!found || pointer.span.end > found.size) return null;
    return onBoundary(found.bytes, 0) && onBoundary(found.bytes, length)
      ? found.bytes.subarray(0, length)
      : null;
  }

  /** Empty when the pointer does not resolve. */
  text(pointer: string): string {
    return this.bytes(pointer)?.toString() ?? "";
  }

  private select(column: string, values: (string | number)[]): { bytes: Buffer; size: number } | null {
    const row = this.database.get<{ bytes: Uint8Array | null; size: number }>(
      `SELECT ${column} AS bytes, length(bytes) AS size FROM texts WHERE key = ?`,
      values,
    );
    return row && { bytes: Buffer.from(row.bytes ?? []), size: row.size };
  }
}
