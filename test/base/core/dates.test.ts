import fc from "fast-check";
import { expect, test } from "vitest";
import { readEnd } from "../../../src/base/core/dates.ts";
import { timestamp } from "../../../src/base/core/machine.ts";
import { mangled } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 300);
const moment = fc.date({ min: new Date("1990-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
const two = (number: number): string => String(number).padStart(2, "0");

test("a day reads as its last second, however it is written", () => {
  const property = fc.property(moment, (date) => {
    const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
    const name = date.toLocaleString("en", { month: "long", timeZone: "UTC" });
    const iso = `${year}-${two(month)}-${two(day)}`;
    const spellings = [
      ...[iso, iso.replaceAll("-", ""), iso.replaceAll("-", "–"), `${year}/${month}/${day}`],
      ...[`${year}年${month}月${day}日`, `${day}.${month}.${year}`],
      ...[`${day} ${name} ${year}`, `${name.slice(0, 3)}. ${day}th, ${year}`],
    ];
    for (const written of spellings) expect(readEnd(written)).toEqual({ time: `${iso}T23:59:59Z` });
    const isClear = day > 12 || day === month;
    for (const written of [`${day}/${month}/${year}`, `${month}/${day}/${year}`])
      expect(readEnd(written)).toEqual(
        isClear ? readEnd(iso) : { problem: expect.stringContaining("first") },
      );
  });
  fc.assert(property, SEEDED);
});

test("a time with an offset is read as JavaScript reads it, and an impossible one is refused", () => {
  const upTo = (most: number): fc.Arbitrary<string> => fc.oneof(fc.nat(most), fc.nat(99)).map(two);
  const clock = fc.tuple(upTo(23), upTo(59), upTo(59)).filter(([hour]) => hour !== "24");
  const offset = fc.tuple(upTo(14), upTo(59));
  const property = fc.property(
    moment,
    clock,
    fc.constantFrom("+", "-"),
    offset,
    (date, time, sign, ahead) => {
      const written = `${timestamp(date).slice(0, 10)}T${time.join(":")}${sign}${ahead.join(":")}`;
      const ms = Date.parse(written);
      expect(readEnd(written)).toEqual(
        Number.isNaN(ms) ? { problem: expect.any(String) } : { time: timestamp(new Date(ms)) },
      );
    },
  );
  fc.assert(property, SEEDED);
});

test("whatever is read as a date is stored in a form that reads as the same", () => {
  const sound = ["2027-01-31T10:20:30+02:00", "31 January 2027, 9:05", "9999-12-31 23:30-01", "0099-01-31"];
  const property = fc.property(fc.oneof(fc.constantFrom(...sound), ...sound.map(mangled)), (written) => {
    const read = readEnd(written);
    if ("problem" in read) return void expect(read.problem).toContain("YEAR-MONTH-DAY");
    expect(readEnd(read.time)).toEqual(read);
    expect(written.replace(/\D/g, "")).not.toMatch(/^0099/);
  });
  fc.assert(property, SEEDED);
});

test.each([
  "2027-01-31T10:20:75Z",
  "2027-01-31T10:20+02:75",
  "2027-01-31T10:20+99:00",
  "0099-01-31",
  "9999-12-31 23:30-01",
])("%s is not a date", (written) => {
  expect(readEnd(written)).toEqual({ problem: expect.stringContaining("is not a date") });
});
