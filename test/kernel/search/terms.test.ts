import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { indexForm, queryTerms, termsOf } from "../../../src/kernel/search/terms.ts";
import { seeded } from "../../support/seeded.ts";

function finds(query: string, text: string): boolean {
  const held = indexForm(text).split(" ");
  return queryTerms(query).some((term) => held.includes(term));
}

describe("search terms", () => {
  test.each([
    ["sleeping", "She sleeps."],
    ["cafe", "Un cafe\u0301"],
    ["Straße", "STRASSE"],
    ["tumor colors", "A tumour"],
    ["program", "two programmes"],
    ["catalog", "the catalogue"],
    ["defense", "defences"],
    ["gray", "grey matter"],
    ["sulfur", "Sulphur"],
    ["diarrhea", "diarrhoea"],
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
    expect(queryTerms(text)).toEqual([]);
  });

  test("a huge message gives a short query that keeps both of its ends", () => {
    const query = queryTerms(`tea ${Array.from({ length: 20_000 }, (_, i) => i).join(" ")} milk`);
    expect(query).toHaveLength(64);
    expect([query[0], query.at(-1)]).toEqual(["tea", "milk"]);
  });

  test("no text hides the word that follows it", () => {
    const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(text, (noise) => void expect(finds(`${noise} tea`, "tea")).toBe(true)),
      seeded(1),
    );
  });
});
