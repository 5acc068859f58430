import { expect, test } from "vitest";
import { Legend } from "../../../src/kernel/map/legend.ts";
import { areOpposed } from "../../../src/kernel/map/odds.ts";
import type { Tuple } from "../../../src/kernel/map/tuple.ts";
import { LEGEND } from "./legend.ts";

const OWN = { name: "damps", symbol: "⊣", sign: "negative", says: "-", reads: "damps", "verify-by": "-" };

function tuple(edge: string): Tuple {
  const [subject = "", operator = "", object = ""] = edge.split(" ");
  return { subject, operator, object, mechanism: null };
}

test.each([
  ["a raises b", "a lowers b", true],
  ["a raises b", "a damps b", true],
  ["a raises b", "b falls-as-rises a", true],
  ["a rises-with b", "b falls-as-rises a", true],
  ["a raises b", "a no-effect b", true],
  ["a causes b", "a no-effect b", true],
  ["a lowers b", "b disjoint a", true],
  ["a raises b", "b lowers a", false],
  ["a raises b", "a rises-with b", false],
  ["a raises b", "a causes b", false],
  ["a rises-with b", "a no-effect b", false],
  ["a no-effect b", "a disjoint b", false],
  ["a causes b", "a disjoint b", false],
])("%s, and %s: opposed is %s", (one, other, opposed) => {
  const legend = Legend.parse({ operators: [...LEGEND.operators, OWN] });
  expect(areOpposed(tuple(one), tuple(other), legend)).toBe(opposed);
  expect(areOpposed(tuple(other), tuple(one), legend)).toBe(opposed);
});

test("a signed operator cannot fall back to one that loses its sign", () => {
  const operators = [...LEGEND.operators, { ...OWN, "without-mechanism": "correlates" }];
  expect(Legend.safeParse({ operators }).error?.message).toContain("the same sign");
});
