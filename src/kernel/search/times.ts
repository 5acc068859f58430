import { dateMark, MARKS } from "./marks.ts";
import { fold } from "./terms.ts";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const MONTH = `(?<month>${MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\.?`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
/** The fullest first. */
const DATES = [
  String.raw`${YEAR}[-/年](?<month>[01]?\d)(?:[-/月]${DAY})?`,
  `${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} (?:the )?${DAY}(?:,? ?${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `(?<=\\b(?:in|of|during|since|last|early|mid|late)[ -])${MONTH}`,
  `(?<=\\b(?:in|of|during) )${YEAR}`,
].map((form) => new RegExp(`\\b${form}\\b`));
/** People speak of a day in the days that follow it. */
const DAYS_AFTER = 7;

const UNIT = "(?:minute|hour|day|night|week|weekend|month|year|decade)s?";
const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)";
const TIME_WORDS = new RegExp(
  `\\b(?:yesterday|today|tonight|tomorrow|ago|recently|the other day|${WEEKDAY}day|${MONTHS.filter((name) => name !== "may").join("|")}|${YEAR}` +
    `|(?:last|next|this|past) (?:${UNIT}|${WEEKDAY}|morning|evening|spring|summer|autumn|fall|winter)|(?:\\d+|a|few|of|two|three|four|five|six|seven|eight|nine|ten) ${UNIT})\\b` +
    "|[昨今明前去][天日年]|[上下][周週]|[先来][週月]",
  "i",
);
const ASKS_WHEN =
  /(?:^|[.?!,] )(?:since )?when (?:did|do|does|is|are|was|were|will|has|have|had)\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b|\bhow many (?:day|week|month|year)s\b|什么时候|何时|いつ/;

/** The marks by which a turn is found for its time. */
export function timeMarks(said: string, text: string): string[] {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)/.exec(said) ?? [];
  const dates = year
    ? [dateMark(year), dateMark("", month), dateMark(year, month), dateMark("", month, day)]
    : [];
  return TIME_WORDS.test(text) ? [...dates, MARKS.tellsTime] : dates;
}

export function asksWhen(query: string): boolean {
  return ASKS_WHEN.test(fold(query));
}

/** For the date that a query names, if any: ever narrower periods, each as the marks of the turns within it. */
export function periodsIn(query: string): string[][] {
  const text = fold(query);
  const { year = "", month, day } = DATES.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  if (!month) return year ? [[dateMark(year)]] : [];
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
  if (number < 1 || number > 12) return [];
  const inMonth = [dateMark(year, String(number).padStart(2, "0"))];
  if (!day) return [inMonth];
  const days = Array.from({ length: DAYS_AFTER + 1 }, (_, later) => {
    const date = new Date(Date.UTC(Number(year || 2000), number - 1, Number(day) + later)).toISOString();
    return dateMark("", date.slice(5, 7), date.slice(8, 10));
  });
  return [inMonth, days];
}
