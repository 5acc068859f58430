import { messageOf } from "../core/errors.ts";
import type { Sqlite, SqlValue } from "./sqlite.ts";

type Field<Row> = Extract<keyof Row, string>;
type Value = string | number | boolean;

/** Rows of JSON under a key, in the order in which they were first put. Look-ups by an indexed field are quick. */
export class Table<Row extends object> {
  private readonly database: Sqlite;
  private readonly name: string;

  constructor(database: Sqlite, name: string, indexed: string[] = []) {
    this.database = database;
    this.name = name;
    const indexes = indexed.map((field) => `CREATE INDEX ${name}_${field} ON ${name} (row ->> '${field}');`);
    database.define(
      name,
      `CREATE TABLE ${name} (key TEXT PRIMARY KEY, row TEXT NOT NULL); ${indexes.join(" ")}`,
    );
  }

  get(key: string | number): Row | null {
    return this.select("WHERE key = ?", String(key))[0] ?? null;
  }

  /** The rows under any of these keys. */
  among(keys: string[]): Row[] {
    return this.select("WHERE key IN (SELECT value FROM json_each(?)) ORDER BY rowid", JSON.stringify(keys));
  }

  startingWith(prefix: string): Row[] {
    return this.select("WHERE key >= ? AND key < ? ORDER BY key", prefix, `${prefix}\uffff`);
  }

  put(key: string | number, row: Row): void {
    this.database.run(
      `INSERT INTO ${this.name} VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET row = excluded.row`,
      [String(key), JSON.stringify(row)],
    );
  }

  /** Does nothing when there is no such row. */
  update(key: string | number, change: Partial<Row> | ((row: Row) => Partial<Row>)): void {
    const row = this.get(key);
    if (row) this.put(key, { ...row, ...(typeof change === "function" ? change(row) : change) });
  }

  delete(key: string | number): void {
    this.database.run(`DELETE FROM ${this.name} WHERE key = ?`, [String(key)]);
  }

  all(): Row[] {
    return this.select("ORDER BY rowid");
  }

  first(limit: number): Row[] {
    return this.select("ORDER BY rowid LIMIT ?", limit);
  }

  size(): number {
    return this.database.get<{ size: number }>(`SELECT count(*) AS size FROM ${this.name}`)?.size ?? 0;
  }

  where(field: Field<Row>, value: Value): Row[] {
    return this.select(`WHERE row ->> '${field}' = ? ORDER BY rowid`, value);
  }

  whereAmong(field: Field<Row>, values: string[]): Row[] {
    const among = `WHERE row ->> '${field}' IN (SELECT value FROM json_each(?)) ORDER BY rowid`;
    return this.select(among, JSON.stringify(values));
  }

  /** The rows in which an indexed field holds text or an object. */
  having(field: Field<Row>): Row[] {
    return this.select(`WHERE row ->> '${field}' > ''`);
  }

  firstWhere(field: Field<Row>, value: Value, limit: number): Row[] {
    return this.select(`WHERE row ->> '${field}' = ? ORDER BY rowid LIMIT ?`, value, limit);
  }

  /** The last rows that match, still oldest first. */
  last(field: Field<Row>, value: Value, limit: number): Row[] {
    return this.select(`WHERE row ->> '${field}' = ? ORDER BY rowid DESC LIMIT ?`, value, limit).reverse();
  }

  private select(clauses: string, ...values: Value[]): Row[] {
    try {
      return this.database
        .recall<{ row: string }>(`SELECT row FROM ${this.name} ${clauses}`, values.map(asSql))
        .map(({ row }) => JSON.parse(row) as Row);
    } catch (error) {
      if (error instanceof SyntaxError || messageOf(error) === "malformed JSON") this.database.damaged();
      throw error;
    }
  }
}

/** A table of one row, with a value for the time before anything is put. */
export class Cell<Row extends object> {
  private readonly table: Table<Row>;
  private readonly initial: Row;

  constructor(database: Sqlite, name: string, initial: Row) {
    this.table = new Table(database, name);
    this.initial = initial;
  }

  get(): Row {
    return this.table.get("") ?? this.initial;
  }

  set(change: Partial<Row>): void {
    this.table.put("", { ...this.get(), ...change });
  }
}

/** Some tables that belong together. A subclass declares each as a field. */
export class Tables {
  protected readonly database: Sqlite;

  constructor(database: Sqlite) {
    this.database = database;
  }

  protected table<Row extends object>(name: string, indexed: string[] = []): Table<Row> {
    return new Table(this.database, name, indexed);
  }

  protected cell<Row extends object>(name: string, initial: Row): Cell<Row> {
    return new Cell(this.database, name, initial);
  }
}

function asSql(value: Value): SqlValue {
  return typeof value === "boolean" ? Number(value) : value;
}
