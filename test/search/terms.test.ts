import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import sqlite from "node-sqlite3-wasm";
import { indexForm, matchQuery, termsOf } from "../../src/search/terms.ts";
import { seeded } from "../support/seeded.ts";

function finds(query: string, text: string): boolean {
  const database = new sqlite.Database(":memory:");
  try {
    database.exec('CREATE VIRTUAL TABLE t USING fts5(body, tokenize="unicode61 remove_diacritics 2")');
    database.run("INSERT INTO t VALUES (?)", [indexForm(text)]);
    const match = matchQuery(query);
    return match !== null && database.all("SELECT 1 FROM t WHERE t MATCH ?", [match]).length > 0;
  } finally {
    database.close();
  }
}

describe("search terms", () => {
  test.each([
    ["sleeping", "She sleeps."],
    ["cafe", "Un cafe\u0301"],
    ["Straße", "STRASSE"],
    ["tumor colors", "A tumour"],
    ["field", "ﬁeld"],
    ["IL6", "IL-6"],
    ["cofactor", "a co-factor"],
    ["alpha", "TNF-α"],
    ["mitochondria", "mitochondrial"],
    ["茶", "绿茶含有咖啡因"],
    ["咖啡", "绿茶含有咖啡因"],
    ["茶有什么作用？", "绿茶含有咖啡因"],
    ["カフェインとは", "お茶のカフェイン量"],
    ["수면", "카페인은 수면을 방해한다"],
    ["नींद", "अच्छी नींद"],
    ["10.1000/xyz(12)", "doi:10.1000/xyz(12)"],
    ['NEAR("tea* AND -body:', "tea"],
    ["to be or not to be", "To be, or not"],
  ])("%j finds %j", (query, text) => {
    expect(finds(query, text)).toBe(true);
  });

  test("stop words find nothing while there is a topic", () => {
    expect(finds("What is the moon?", "What is the tea?")).toBe(false);
    expect(finds("月亮是什么", "茶是什么")).toBe(false);
  });

  test("the frame of a question is no term, but the same word as a topic is", () => {
    expect(termsOf("Please tell me what the papers say about tea's teas")).toEqual(["tea"]);
    expect(termsOf("paper mills")).toEqual(["paper", "mill"]);
  });

  test.each(["", " ?! ", "🍵"])("%j has no query", (text) => {
    expect(matchQuery(text)).toBeNull();
  });

  test("a huge message gives a short query that keeps both of its ends", () => {
    const query = matchQuery(`tea ${Array.from({ length: 20_000 }, (_, i) => i).join(" ")} milk`) ?? "";
    expect(query.length).toBeLessThan(2000);
    expect(query).toMatch(/"tea".*"milk"/);
  });

  test("no text is a syntax error", () => {
    const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(text, (noise) => void expect(finds(`${noise} tea`, "tea")).toBe(true)),
      seeded(1),
    );
  });
});
