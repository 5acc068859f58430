import { expect, test } from "vitest";
import {
  countsToCheck,
  isGiven,
  numbersBesideAbsence,
  numbersOf,
} from "../../../src/features/verification/roles/numbers.ts";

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

test.each([
  ["Your papers do not give a result for 500 mg.", []],
  ["A dose of 500 mg is not mentioned in your papers.", []],
  ["I searched 14 papers and found nothing on cost.", []],
  ["No source gives results at 3, 6, and 18 months.", []],
  ["Your papers test none of these: 5 mg, 10 mg or 20 mg.", []],
  ["I looked for 500 mg, but found nothing.", []],
  ["For the 500 mg dose, your papers give no result.", []],
  ["The 500 mg dose does not appear in your papers.", []],
  ["A dose of 500 mg has not been tried in the 40 patients.", []],
  ["The trial of 480 patients does not report deaths at 12 months.", [480]],
  ["Your papers do not give the cost, but the yield was 55 kg.", [55]],
  ["Nothing is said of 2020; only 2019 is covered.", [2019]],
])("“%s” asserts only the numbers that it does not say are missing", (statement, sizes) => {
  expect(numbersBesideAbsence(statement).map(({ size }) => size)).toEqual(sizes);
});

test.each([
  ["Three patients died.", "Five patients died.", [3]],
  ["It was seen in two children.", "It was seen in 14 children.", [2]],
  ["Two doses were compared.", "We compared 5-mg and 10-mg doses.", []],
  ["They took three courses.", "They took 12-week courses in March, June and October.", []],
  ["Two trials agree.", "We pooled 14 trials.", []],
  ["There are three reasons.", "The reasons are cost, taste and habit.", []],
])("a count in “%s” is checked if “%s” counts the same", (statement, source, sizes) => {
  expect(countsToCheck(statement, [source]).map(({ size }) => size)).toEqual(sizes);
});
