import { type Legend, operatorWritten, SUPERSEDES } from "../../../kernel/map/legend.ts";

const NUMBER = /^\d{1,15}((~|--?|\.)\d{1,6}){0,9}$/;
const EDGE_MARK = /^(#|edge[- ])/i;
const TIME =
  /^(\d{4})[-._]?(\d\d)[-._]?(\d\d)(?:[T _-]*(\d\d)[-:._h]?(\d\d)(?:[-:._]?(\d\d)(?:[.,]\d+)?)?\s*(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;
const SINCE_1970 = /^(1\d{9})(\d{3})?$/;

/** Another library's number, in the form that can be compared: `003-1` is `003~1`. Null for anything else. */
export function foreignNumber(written: string): string | null {
  return NUMBER.test(written) ? written.replace(/--?|\./g, "~") : null;
}

/** The same, where it names an edge: `#3` and `EDGE-3` too. */
export function edgeNumber(written: string): string | null {
  return foreignNumber(written.replace(EDGE_MARK, ""));
}

/** In ISO 8601, with no more than was written: a zone is never guessed. Null when it is not a time. */
export function foreignTime(written: string): string | null {
  const seconds = SINCE_1970.exec(written)?.[1];
  if (seconds) return new Date(Number(seconds) * 1000).toISOString().replace(".000", "");
  const [, year, month, day, hour, minute, second = "00", zone = ""] = TIME.exec(written) ?? [];
  const date = `${year}-${month}-${day}`;
  if (!year || Number.isNaN(Date.parse(date)) || !new Date(date).toISOString().startsWith(date)) return null;
  const offset = /^[zu]/i.test(zone) ? "Z" : zone.replace(/(\d\d):?(\d\d)/, "$1:$2");
  const time = hour ? `${date}T${hour}:${minute}:${second}${offset}` : date;
  return Number.isNaN(Date.parse(time)) ? null : time;
}

/** The end of a v1 name that says which edge it replaces, and why. */
export interface Replacing {
  old: string;
  mechanism: string | null;
}

/**
 * Splits `… SUPERSEDES 003`, with or without a mechanism after it, from the parts of a name that follow its time.
 * Null when they do not end so.
 */
export function splitReplacing(parts: string[], legend: Legend): (Replacing & { before: string[] }) | null {
  const at = parts.findLastIndex(
    (part, place) => operatorWritten(legend, part)?.name === SUPERSEDES && edgeNumber(parts[place + 1] ?? ""),
  );
  if (at < 0) return null;
  const [old = "", ...why] = parts.slice(at + 1);
  const [mechanism = null, ...more] = why[0]?.toUpperCase() === "BECAUSE" ? why.slice(1) : why;
  return more.length > 0 ? null : { before: parts.slice(0, at), old, mechanism };
}
