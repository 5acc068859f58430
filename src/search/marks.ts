/** What is noted of a turn in its label. No word begins with this sign, so a mark never matches one. */
export const MARKS = { asks: "§asks", onSelf: "§self", tellsTime: "§when" };

/** Any part may be empty: a month of any year, or a whole year. */
export function dateMark(year: string, month = "", day = ""): string {
  return `§${year}m${month}d${day}`;
}
