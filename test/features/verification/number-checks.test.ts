import { expect, test } from "vitest";
import { isGiven, numbersOf } from "../../../src/features/verification/roles/numbers.ts";

const missing = (statement: string, source: string): number[] =>
  numbersOf(statement)
    .filter((one) => !isGiven(one, statement, [source]))
    .map(({ size }) => size);

test.each([
  ["In Table 2, 45 patients died.", "54 patients died.", [45]],
  ["On page 3, 120 children died.", "210 children died.", [120]],
  ["In Tables 2 and 3, 45 patients died.", "54 patients died.", [45]],
  ["54 died (Tables 1, 2 and 3; pp. 14-16; Fig. 2a).", "54 died.", []],
  ["It ended in 2020, later than planned.", "It ended in 2017.", [2020]],
  ["There were 200 deaths, fewer than with placebo.", "There were 180 deaths.", [200]],
  ["About 1,200 to 1,500 took part.", "From 1,187 to 1,493 took part.", []],
])("the numbers of “%s” are checked against “%s”", (statement, source, sizes) => {
  expect(missing(statement, source)).toEqual(sizes);
});
