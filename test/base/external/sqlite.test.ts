import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate as nextRound } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { IndexLost } from "../../../src/base/core/errors.ts";
import { Sqlite, type SqlValue } from "../../../src/base/external/sqlite.ts";
import { Table } from "../../../src/base/external/table.ts";
import { folder, program, runNode } from "../git/scratch.ts";

function openItems(file: string, version = 1): Sqlite {
  const sqlite = Sqlite.open(file, version);
  sqlite.define("item", "CREATE TABLE item (value);");
  return sqlite;
}
const writer = program(new URL("sqlite-writer.ts", import.meta.url));

function holding(...values: SqlValue[]): { file: string; sqlite: Sqlite } {
  const file = join(folder(), "new/index.db");
  const sqlite = openItems(file);
  for (const value of values) add(sqlite, value);
  return { file, sqlite };
}

function add(sqlite: Sqlite, value: SqlValue): void {
  sqlite.run("INSERT INTO item VALUES (?)", [value]);
}

function items(sqlite: Sqlite): SqlValue[] {
  return sqlite.all<{ value: SqlValue }>("SELECT value FROM item").map((row) => row.value);
}

describe("the SQLite cache", () => {
  test("keeps every kind of value, and all the text after a NUL", () => {
    const { sqlite } = holding(
      Buffer.from("abc").subarray(1),
      2 ** 40,
      1.5,
      null,
      "咖啡😀",
      "a\0b",
      "\ud800咖啡",
    );
    const [bytes, ...rest] = items(sqlite);
    expect([...(bytes as Uint8Array)]).toEqual([98, 99]);
    expect(rest).toEqual([2 ** 40, 1.5, null, "咖啡😀", "a b", "\uFFFD咖啡"]);
    expect(sqlite.get("SELECT 1 FROM item WHERE value = ?", ["absent"])).toBeNull();
  });

  test("a throw undoes its own level of a transaction", () => {
    const { sqlite } = holding();
    const failing = (): void => {
      add(sqlite, "undone");
      throw new Error("stop");
    };
    expect(() => sqlite.transaction(failing)).toThrow("stop");
    sqlite.transaction(() => {
      sqlite.transaction(() => add(sqlite, "kept"));
      expect(() => sqlite.transaction(failing)).toThrow("stop");
    });
    expect(items(sqlite)).toEqual(["kept"]);
  });

  test("a failed or half-read statement can be used again, and leaves the file unlocked", async () => {
    const { file, sqlite } = holding(1, 2);
    expect(() => sqlite.get("SELECT json(?) AS value", ["{"])).toThrow("malformed JSON");
    expect(sqlite.get("SELECT json(?) AS value", ["1"])).toEqual({ value: "1" });
    expect(sqlite.get("SELECT value FROM item")).toEqual({ value: 1 });
    await nextRound();
    expect([existsSync(`${file}.lock`), existsSync(`${file}.pid`)]).toEqual([false, false]);
  });

  test("a write is committed and unlocked at once, and two openings in one thread take turns", () => {
    const { file, sqlite } = holding(1);
    const other = openItems(file);
    expect([items(sqlite), items(other)]).toEqual([[1], [1]]);
    add(sqlite, 2);
    expect([existsSync(`${file}-journal`), existsSync(`${file}.pid`)]).toEqual([false, false]);
    expect(items(other)).toEqual([1, 2]);
  });

  test("its folder may be deleted between two look-ups", async () => {
    const { file, sqlite } = holding(1);
    expect(items(sqlite)).toEqual([1]);
    rmSync(dirname(file), { recursive: true });
    await nextRound();
    expect(items(sqlite)).toEqual([]);
  });

  test("another version, or a damaged file, starts empty", () => {
    const { file, sqlite } = holding(1);
    sqlite.close();
    expect(items(openItems(file))).toEqual([1]);
    const newer = openItems(file, 2);
    expect(items(newer)).toEqual([]);
    add(newer, 2);
    writeFileSync(file, "rubbish".repeat(2000));
    expect(items(newer)).toEqual([]);
    writeFileSync(file, "rubbish".repeat(2000));
    expect(items(openItems(file))).toEqual([]);
  });

  test("follows a file that was deleted or replaced while open", () => {
    const { file, sqlite } = holding(1);
    rmSync(dirname(file), { recursive: true });
    expect(items(sqlite)).toEqual([]);
    rmSync(file);
    add(openItems(file), 2);
    expect(items(sqlite)).toEqual([2]);
  });

  test.each([
    ["deleted", (file: string) => rmSync(file)],
    ["cut to nothing", (file: string) => writeFileSync(file, "")],
    ["overwritten", (file: string) => writeFileSync(file, "x".repeat(9000))],
  ])("does not pass for empty to an owner that has filled it, once it is %s", async (_, lose) => {
    const { file, sqlite } = holding("a");
    sqlite.refilling();
    await nextRound();
    lose(file);

    expect(() => items(sqlite)).toThrow(IndexLost);
    expect(() => add(sqlite, "b")).toThrow(IndexLost);
    sqlite.refilling();
    expect(items(sqlite)).toEqual([]);
  });

  test("a row that is no longer JSON counts as damage, inside a transaction or not", () => {
    const { sqlite } = holding();
    const table = new Table(sqlite, "rows");
    for (const read of [() => table.get("a"), () => sqlite.transaction(() => table.get("a"))]) {
      sqlite.refilling();
      sqlite.run("INSERT INTO rows VALUES ('a', '{\"cut')");
      expect(read).toThrow(IndexLost);
    }
  });

  test("two connections in one thread refuse to wait for each other", () => {
    const { file, sqlite } = holding();
    expect(() => sqlite.transaction(() => openItems(file))).toThrow("still using");
  });

  test("processes take turns, even when they start on a dead one's lock", async () => {
    const { file, sqlite } = holding();
    await expect(runNode(writer, file, "die reading")).rejects.toMatchObject({ signal: "SIGKILL" });
    await Promise.all([1, 2, 3, 4].map(() => runNode(writer, file, "count")));
    expect(items(sqlite)).toEqual(Array.from({ length: 400 }, (_, index) => index));
  });

  test.each([
    ["die reading", [1]],
    ["die writing", []],
  ])("is sound after a process is made to %s", async (task, left) => {
    const { file, sqlite } = holding(1);
    await expect(runNode(writer, file, task)).rejects.toMatchObject({ signal: "SIGKILL" });
    expect(existsSync(`${file}.lock`)).toBe(true);
    expect(items(sqlite)).toEqual(left);
    expect(sqlite.get("PRAGMA integrity_check")).toEqual({ integrity_check: "ok" });
  });
});

test("a row that is asked for again is as it stands: after a write, an undoing, and another writer's turn", async () => {
  const file = join(folder(), "index.db");
  const [sqlite, other] = [Sqlite.open(file, 1), Sqlite.open(file, 1)];
  const [rows, theirs] = [new Table(sqlite, "rows"), new Table(other, "rows")];
  rows.put("a", { n: 1 });
  const undone = () =>
    sqlite.transaction(() => {
      expect(rows.get("a")).toEqual({ n: 1 });
      rows.put("a", { n: 2 });
      expect(rows.get("a")).toEqual({ n: 2 });
      throw new Error("Undo");
    });
  sqlite.transaction(() => {
    expect(undone).toThrow("Undo");
    expect(rows.get("a")).toEqual({ n: 1 });
  });

  rows.get("a").n = 9;
  expect(rows.get("a")).toEqual({ n: 1 });
  theirs.put("a", { n: 3 });
  expect(rows.get("a")).toEqual({ n: 3 });
});
