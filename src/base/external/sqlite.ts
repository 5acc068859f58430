import { copyFileSync, existsSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import wasm, { type Database, type Statement } from "node-sqlite3-wasm";
import { IndexLost, messageOf, withDiskAdvice } from "../core/errors.ts";
import { lockSync } from "./file-lock.ts";

export type SqlValue = string | number | null | Uint8Array;

/** The package has no public way to end a half-read statement, which would keep the file locked. */
type ResettableStatement = Statement & { _reset(): boolean };

const CACHED_STATEMENTS = 200;
const REMEMBERED = { results: 2000, rows: 8 };
/** Taking the locks costs far more than a look-up, so they are kept through a run of look-ups, though never for longer. */
const LEASE_MS = 100;
const DAMAGED =
  /disk image is malformed|file is not a database|malformed database schema|unsupported file format|fts5: corrupt|invalid fts5|vtable constructor failed|row is damaged/;

/**
 * A cache of derived tables that several processes share. It may be found empty at the start of any call or
 * transaction: when it was deleted, damaged, or left half-written by a process that died. An owner that would take
 * that for the truth calls `refilling`, and from then on gets `IndexLost` in its place.
 */
export class Sqlite {
  readonly #file: string;
  readonly #version: number;
  /** The SQL that makes each table, by its name. */
  readonly #tables = new Map<string, string>();
  #mayLackTables = true;
  readonly #statements = new Map<string, ResettableStatement>();
  /** Small results, by query. They hold until anything is written or undone, or the lock is let go. */
  readonly #results = new Map<string, unknown[]>();
  #database: Database | null = null;
  #inode: bigint | undefined;
  #depth = 0;
  #loss: "unwatched" | "none" | "found" = "unwatched";
  #lease: { since: number; unlock(): void; ending: NodeJS.Immediate } | null = null;

  private constructor(file: string, version: number) {
    this.#file = resolve(file);
    this.#version = version;
  }

  /** Makes folders as needed. A damaged file, or one of another version, is made afresh. */
  static open(file: string, version: number): Sqlite {
    const sqlite = new Sqlite(file, version);
    sqlite.#locked(() => {});
    return sqlite;
  }

  /** The table is made wherever the file lacks it, before the next transaction begins. */
  define(table: string, sql: string): void {
    if (this.#tables.has(table)) return;
    this.#tables.set(table, sql);
    this.#mayLackTables = true;
  }

  all<Row>(sql: string, values: SqlValue[] = []): Row[] {
    return this.#execute(sql, (statement) => statement.all(values.map(bindable))) as Row[];
  }

  /** As `all`, for look-ups that are often repeated. Several callers may be given the same rows. */
  recall<Row>(sql: string, values: SqlValue[]): readonly Readonly<Row>[] {
    const query = sql + JSON.stringify(values);
    const known = this.#lease && performance.now() - this.#lease.since < LEASE_MS && this.#results.get(query);
    if (known) return known as Row[];
    const rows = this.all<Row>(sql, values);
    if (rows.length <= REMEMBERED.rows && this.#results.size < REMEMBERED.results)
      this.#results.set(query, rows);
    return rows;
  }

  get<Row>(sql: string, values: SqlValue[] = []): Row | null {
    return this.#execute(sql, (statement) => statement.get(values.map(bindable))) as Row | null;
  }

  run(sql: string, values: SqlValue[] = []): void {
    this.#results.clear();
    this.#execute(sql, (statement) => statement.run(values.map(bindable)));
    this.#commitWrites();
  }

  /** Re-entrant; a throw undoes that level. If the file proves damaged, `work` runs again on an empty one. */
  transaction<T>(work: () => T): T {
    const result = this.#locked((database) => {
      database.exec("SAVEPOINT work");
      this.#depth++;
      try {
        const done = work();
        database.exec("RELEASE work");
        return done;
      } catch (error) {
        this.#results.clear();
        if (database.isOpen && database.inTransaction) database.exec("ROLLBACK TO work; RELEASE work");
        throw error;
      } finally {
        this.#depth--;
      }
    });
    this.#commitWrites();
    return result;
  }

  /** The owner is about to fill in whatever the file lacks. If the file is lost after this, every call throws until the next. */
  refilling(): void {
    this.#loss = "unwatched";
    this.#locked(() => {});
    this.#loss = "none";
  }

  /** For a row that cannot be what was written: SQLite does not check what lies inside one. */
  damaged(): never {
    if (this.#depth > 0) throw new Error("A row is damaged.");
    this.#locked(() => this.#discard());
    this.#endLease();
    throw new IndexLost();
  }

  /** Another cache, which starts as this one is now. Call it outside any transaction. */
  copy(file: string): Sqlite {
    this.#locked(() => copyFileSync(this.#file, file));
    return Sqlite.open(file, this.#version);
  }

  /** A later call opens the file again. */
  close(): void {
    this.#endLease();
    this.#closeFile();
  }

  #closeFile(): void {
    this.#results.clear();
    for (const sql of this.#statements.keys()) this.#forget(sql);
    this.#database?.close();
    this.#database = null;
  }

  #execute<T>(sql: string, use: (statement: Statement) => T): T {
    return this.#locked((database) => {
      const statement = this.#statements.get(sql) ?? this.#prepare(database, sql);
      try {
        return use(statement);
      } finally {
        statement._reset();
      }
    });
  }

  #prepare(database: Database, sql: string): ResettableStatement {
    const [oldest] = this.#statements.keys();
    if (oldest && this.#statements.size >= CACHED_STATEMENTS) this.#forget(oldest);
    const statement = database.prepare(sql) as ResettableStatement;
    this.#statements.set(sql, statement);
    return statement;
  }

  #forget(sql: string): void {
    this.#statements.get(sql)?.finalize();
    this.#statements.delete(sql);
  }

  #locked<T>(work: (database: Database) => T): T {
    if (this.#depth > 0 && this.#database) return work(this.#database);
    for (let isFirst = true; ; isFirst = false) {
      try {
        const database = this.#leased();
        if (this.#loss === "found") throw new IndexLost();
        return work(database);
      } catch (error) {
        const isDamaged = isFirst && this.#showsDamage(messageOf(error));
        if (isDamaged) this.#discard();
        this.#endLease();
        if (!isDamaged) throw withDiskAdvice(error);
      }
    }
  }

  /** A file that was cut to nothing is a sound database, with no tables. */
  #showsDamage(message: string): boolean {
    const missing = /^no such table: (?:main\.)?(\w+)/.exec(message)?.[1];
    return missing ? this.#tables.has(missing) : DAMAGED.test(message);
  }

  /** A lease is one SQLite transaction under our own lock. It ends before this thread waits for anything. */
  #leased(): Database {
    const isFresh = !this.#mayLackTables && this.#lease && performance.now() - this.#lease.since < LEASE_MS;
    if (isFresh && this.#database?.inTransaction && this.#inode === this.#presentInode())
      return this.#database;
    this.#endLease();
    const unlock = lockSync(`${this.#file}.pid`, () => this.#depth === 0 && this.#endLease());
    this.#lease = { since: performance.now(), unlock, ending: setImmediate(() => this.#endLease()) };
    const database = this.#connect();
    if (this.#mayLackTables) this.#makeTables(database);
    database.exec("BEGIN");
    return database;
  }

  #makeTables(database: Database): void {
    const present = new Set(
      database.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name),
    );
    const missing = [...this.#tables].flatMap(([table, sql]) => (present.has(table) ? [] : sql));
    if (missing.length > 0) database.exec(`BEGIN; ${missing.join("\n")}; COMMIT`);
    this.#mayLackTables = false;
  }

  /** What was written is committed at once: a process that dies with a journal open costs the whole index. */
  #commitWrites(): void {
    if (this.#depth === 0 && existsSync(`${this.#file}-journal`)) this.#endLease();
  }

  #endLease(): void {
    const lease = this.#lease;
    if (!lease) return;
    this.#lease = null;
    this.#results.clear();
    clearImmediate(lease.ending);
    try {
      if (this.#database?.inTransaction) this.#database.exec("COMMIT");
    } catch (error) {
      // What was not committed is gone, and its writer may already have built on it.
      this.#discard();
      throw withDiskAdvice(error);
    } finally {
      lease.unlock();
    }
  }

  /** Under our own lock nobody else is at work, so a lock folder or a journal is a dead process's. */
  #connect(): Database {
    if (existsSync(`${this.#file}.lock`)) rmSync(`${this.#file}.lock`, { recursive: true, force: true });
    // The WASM build takes its own lock for a live writer's, and so never rolls a journal back.
    if (existsSync(`${this.#file}-journal`)) this.#discard();
    if (this.#database && this.#inode === this.#presentInode()) return this.#database;
    if (this.#database) this.#noteLoss();
    this.#closeFile();
    this.#mayLackTables = true;
    try {
      return this.#openCurrentVersion();
    } catch (error) {
      this.#closeFile();
      throw error;
    }
  }

  #openCurrentVersion(): Database {
    if (this.#presentInode() !== undefined) {
      const found = this.#openFile();
      if (found.get("PRAGMA user_version")?.user_version === this.#version) return found;
      this.#discard();
    }
    const made = this.#openFile();
    // Each page is one call out of WebAssembly, so in a large library a few large pages are read faster than many small ones.
    made.exec(`PRAGMA page_size = 16384; PRAGMA user_version = ${this.#version}`);
    return made;
  }

  #openFile(): Database {
    this.#database = new wasm.Database(this.#file);
    this.#inode = this.#presentInode();
    this.#database.exec("PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000");
    return this.#database;
  }

  /** The journal goes last: while it remains, the next process knows not to trust the file. */
  #discard(): void {
    this.#noteLoss();
    this.#closeFile();
    for (const suffix of ["", "-journal"]) rmSync(`${this.#file}${suffix}`, { force: true });
  }

  #noteLoss(): void {
    if (this.#loss === "none") this.#loss = "found";
  }

  #presentInode(): bigint | undefined {
    return statSync(this.#file, { bigint: true, throwIfNoEntry: false })?.ino;
  }
}

/** The package cuts text at a NUL and miscounts half a surrogate pair. Both stand-ins keep UTF-8 offsets true. */
function bindable(value: SqlValue): SqlValue {
  if (typeof value === "string") return value.replaceAll("\0", " ").replace(/\p{Surrogate}/gu, "\uFFFD");
  // It also knows bytes only as this realm's Uint8Array, which a Buffer inside a VM context is not.
  return ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : value;
}
