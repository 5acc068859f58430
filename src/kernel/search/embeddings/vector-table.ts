import { randomUUID } from "node:crypto";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import type { Scope } from "../words-index.ts";
import type { Block } from "./matrix.ts";

const BLOCKS_PER_READ = 500;

interface Loaded {
  /** Differs once the table has been made afresh. */
  making: string;
  through: number;
  blocks: Map<string, Block>;
}

type Row = { seq: number; id: string; first: number; scales: Uint8Array; rows: Uint8Array };

/** By index and table. They stay in memory for as long as their library is open. */
const LOADED = new WeakMap<Sqlite, Map<string, Loaded>>();

/**
 * One model's vectors for one scope of a library's index, and the list of texts that lack them. Triggers on the places
 * keep that list, so a search never has to look for what is new. Call `open` first, in the same transaction.
 */
export class VectorTable {
  private readonly database: Sqlite;
  private readonly scope: Scope;
  private readonly name: string;
  private making = "";

  constructor(database: Sqlite, scope: Scope, model: string) {
    this.database = database;
    this.scope = scope;
    this.name = `${scope} ${model}`;
  }

  /** Under a new edition, every text lacks its vectors again. */
  open(edition: string): void {
    const { database, scope, name } = this;
    for (const sql of schemaOf(scope)) database.run(sql);
    const known = database.get<{ edition: string; making: string }>(
      "SELECT * FROM vector_sets WHERE name = ?",
      [name],
    );
    this.making = known?.edition === edition ? known.making : randomUUID();
    if (this.making === known?.making) return;
    database.run("INSERT OR REPLACE INTO vector_sets VALUES (?, ?, ?, ?)", [
      name,
      scope,
      edition,
      this.making,
    ]);
    database.run("DELETE FROM vectors_held WHERE name = ?", [name]);
    database.run(
      `INSERT OR REPLACE INTO vectors_lacking SELECT ?, id, count(*), 0 FROM ${scope}_places AS new WHERE ${WANTED} GROUP BY id`,
      [name],
    );
  }

  /** How many places lack a vector. */
  backlog(): number {
    const sql = "SELECT total(places) AS places FROM vectors_lacking WHERE name = ? AND NOT aside";
    return this.database.get<{ places: number }>(sql, [this.name])?.places ?? 0;
  }

  /** The texts that lack vectors: those that wait for them, or those that have been set aside. */
  lacking(aside: boolean, most = -1): string[] {
    const sql = "SELECT id FROM vectors_lacking WHERE name = ? AND aside = ? LIMIT ?";
    return this.database.all<{ id: string }>(sql, [this.name, Number(aside), most]).map(({ id }) => id);
  }

  setAside(id: string, aside: boolean): void {
    this.database.run("UPDATE vectors_lacking SET aside = ? WHERE name = ? AND id = ?", [
      Number(aside),
      this.name,
      id,
    ]);
  }

  /** For a text that is partly embedded. */
  setLacking(id: string, places: number): void {
    this.database.run("UPDATE vectors_lacking SET places = ? WHERE name = ? AND id = ?", [
      places,
      this.name,
      id,
    ]);
  }

  put({ id, first, scales, rows }: Block): void {
    const bytes = [scales, rows].map(({ buffer }) => new Uint8Array(buffer));
    const sql = "INSERT OR REPLACE INTO vectors_held (name, id, first, scales, rows) VALUES (?, ?, ?, ?, ?)";
    this.database.run(sql, [this.name, id, first, ...bytes]);
    this.database.run("DELETE FROM vectors_lacking WHERE name = ? AND id = ?", [this.name, id]);
  }

  /** By text. Only what was added since the last call is read, unless something was removed. */
  blocks(): Map<string, Block> {
    const { database, name, making } = this;
    const tables = LOADED.get(database) ?? new Map<string, Loaded>();
    LOADED.set(database, tables);
    const known = tables.get(name);
    const loaded =
      known?.making === making ? known : { making, through: 0, blocks: new Map<string, Block>() };
    tables.set(name, loaded);
    // With the plus, SQLite reads on from `seq`, and does not sort all of the model's rows.
    const sql =
      "SELECT seq, id, first, scales, rows FROM vectors_held WHERE +name = ? AND seq > ? ORDER BY seq LIMIT ?";
    for (let read = BLOCKS_PER_READ; read === BLOCKS_PER_READ; ) {
      const added = database.all<Row>(sql, [name, loaded.through, BLOCKS_PER_READ]);
      for (const { seq, id, first, scales, rows } of added) {
        const signed = new Int8Array(rows.buffer, rows.byteOffset, rows.length);
        loaded.blocks.set(id, { id, first, scales: new Float32Array(scales.slice().buffer), rows: signed });
        loaded.through = seq;
      }
      read = added.length;
    }
    const held = database.get<{ n: number }>("SELECT count(*) AS n FROM vectors_held WHERE name = ?", [name]);
    if (held?.n === loaded.blocks.size) return loaded.blocks;
    tables.delete(name);
    return this.blocks();
  }
}

/** Not a bibliography, nor a turn that is left out of the index. */
const WANTED = "new.section != 'references' AND new.body != ''";

/** Made on first use, so that a library with no embedding model pays nothing for them. */
function schemaOf(scope: Scope): string[] {
  const sets = `FROM vector_sets WHERE scope = '${scope}'`;
  return [
    "CREATE TABLE IF NOT EXISTS vector_sets (name TEXT PRIMARY KEY, scope TEXT, edition TEXT, making TEXT)",
    "CREATE TABLE IF NOT EXISTS vectors_lacking (name TEXT, id TEXT, places INTEGER, aside INTEGER, PRIMARY KEY (name, id)) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS vectors_held (seq INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, id TEXT, first INTEGER, scales BLOB, rows BLOB, UNIQUE (name, id))",
    `CREATE TRIGGER IF NOT EXISTS ${scope}_place_added AFTER INSERT ON ${scope}_places WHEN ${WANTED} BEGIN
       INSERT INTO vectors_lacking SELECT name, new.id, 1, 0 ${sets} ON CONFLICT DO UPDATE SET places = places + 1;
     END`,
    `CREATE TRIGGER IF NOT EXISTS ${scope}_place_removed AFTER DELETE ON ${scope}_places BEGIN
       DELETE FROM vectors_lacking WHERE id = old.id AND name IN (SELECT name ${sets});
       DELETE FROM vectors_held WHERE id = old.id AND name IN (SELECT name ${sets});
     END`,
  ];
}
