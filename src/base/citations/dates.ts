import type { CslDate } from "./csl.ts";

/** `2019`, `2019-03`, `2019-03-05`, or two of those around a slash. Null for anything else. */
export function dateIn(written: string): CslDate | null {
  const ends = written
    .split("/")
    .map((end) => /^(-?\d{1,4})(?:-(\d\d?)(?:-(\d\d?))?)?(?:T.*)?$/.exec(end.trim()));
  const parts = ends.map((end) => (end ?? []).slice(1).flatMap((part) => (part ? Number(part) : [])));
  const isReal = ([year, month = 1, day = 1]: number[]): boolean =>
    year !== undefined && new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  return parts.length <= 2 && parts.every(isReal) ? { "date-parts": parts } : null;
}

export function writtenDate({ "date-parts": ends, literal, raw }: CslDate): string {
  const written = ends?.map((end) => end.map((part) => String(part).padStart(2, "0")).join("-")).join("/");
  return written || (literal ?? raw ?? "");
}
