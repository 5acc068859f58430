import { expect, test } from "vitest";
import { numbersMissing } from "../../../src/base/core/quantities.ts";
import { csvField } from "../../../src/features/tables/formats.ts";

test.each([
  ["24 adults", "Twenty-four adults took part."],
  ["one hundred and twelve", "We enrolled 112."],
  ["1200", "In all, 1,200 were seen."],
  ["-0.5", "It changed by −0.50."],
  ["45%", "It rose in 45 per cent."],
  ["5 mg and 10 mg", "They took 5 or 10 milligrams."],
  ["5 to 10 mg", "They took 5–10 mg."],
  ["400 mg/day", "They took 400 mg daily."],
  ["12 weeks", "A 12-week trial."],
  ["50 µg", "They took 50 mcg."],
  ["5 mg", "Dose (mg) | 5 | 7"],
  ["p < .05", "It differed (P<0·05)."],
  ["2,500,000", "Some 2.5 million people."],
])("%s is borne out by %s", (value, quotation) => {
  expect(numbersMissing(value, [quotation])).toEqual([]);
});

test.each([
  ["12", "We enrolled 112."],
  ["twenty", "Twenty-four adults took part."],
  ["0.5", "It changed by −0.5."],
  ["-10", "They took 5-10."],
  ["45%", "It rose in 45 patients."],
  ["45", "It rose in 45%."],
  ["50 mg", "They took 50 μg."],
  ["5 mg", "They took 5 mg/kg."],
  ["5 mg", "Then 5 patients took 10 mg."],
  ["12 months", "For 12 weeks."],
  ["p = 0.05", "It differed (p < 0.05)."],
  ["3", "There were 3 × 10⁶ cells."],
  ["3 × 10^5", "There were 3 × 10⁶ cells."],
  ["19", "They had COVID-19."],
  ["2.5", "Some 2.5 million people."],
])("%s is not borne out by %s", (value, quotation) => {
  expect(numbersMissing(value, [quotation])).not.toEqual([]);
});

test("no field is a formula, and a negative number stays readable", () => {
  expect(["=1+1", " @A1", "+1", "-A1", "-2+3", "−0.5", "-3 kg", 'a "b"'].map(csvField)).toEqual([
    `"'=1+1"`,
    `"' @A1"`,
    `"'+1"`,
    `"'-A1"`,
    '"−2+3"',
    "-0.5",
    '"−3 kg"',
    '"a ""b"""',
  ]);
});
