import { timestamp } from "./machine.ts";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const TIME =
  /(?:t|,? +)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<seconds>[0-5]\d)(?:\.\d+)?)? *(?:z|utc|gmt|(?<sign>[+-])(?<aheadHours>[01]?\d|2[0-3])(?::?(?<aheadMinutes>[0-5]\d))?)?$/;
const FORMS = [
  /^(?<year>\d{4})[-/.年](?<month>\d\d?)[-/.月](?<day>\d\d?)日?$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3,})\.?,?[ -](?<year>\d{4})$/,
  /^(?<month>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})$/,
];
const EITHER_ORDER = /^(\d\d?)[/-](\d\d?)[/-](\d{4})$/;

/** The moment at which something ends, from a date as people write one. A day alone lasts to its end, in UTC. */
export function readEnd(written: string): { time: string } | { problem: string } {
  const text = written
    .normalize("NFKC")
    .replace(/[‐-―−]/g, "-")
    .trim()
    .toLowerCase();
  const clock = TIME.exec(text);
  const date = text.slice(0, clock?.index);
  const [, first = "", second = "", fourDigits] = EITHER_ORDER.exec(date) ?? [];
  if (fourDigits && Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second))
    return { problem: "could be read with the day or the month first; write it as YEAR-MONTH-DAY" };
  const ordered = Number(first) > 12 ? { day: first, month: second } : { day: second, month: first };
  const parts = fourDigits
    ? { year: fourDigits, ...ordered }
    : FORMS.find((form) => form.test(date))?.exec(date)?.groups;

  const month = Number(parts?.month) || MONTHS.findIndex((name) => name.startsWith(parts?.month ?? "?")) + 1;
  const { hour = "23", minute = "59", seconds = clock ? "0" : "59" } = clock?.groups ?? {};
  const { sign, aheadHours = "0", aheadMinutes = "0" } = clock?.groups ?? {};
  const [year, day] = [Number(parts?.year), Number(parts?.day)];
  const local = new Date(Date.UTC(year, month - 1, day, +hour, +minute, +seconds));
  const aheadMs = (sign === "-" ? -1 : 1) * (+aheadHours * 60 + +aheadMinutes) * 60_000;
  const end = new Date(local.getTime() - aheadMs);
  // An impossible day or hour rolls over into the next, which gives it away. A stored year has four digits.
  if (
    local.getUTCFullYear() !== year ||
    local.getUTCMonth() !== month - 1 ||
    local.getUTCDate() !== day ||
    local.getUTCHours() !== +hour ||
    end.getUTCFullYear() < 1000 ||
    end.getUTCFullYear() > 9999
  )
    return { problem: "is not a date; write it as YEAR-MONTH-DAY, such as 2027-01-31" };
  return { time: timestamp(end) };
}
