import type { Range } from "../../../../base/core/ranges.ts";
import { type Cited, cslOf } from "../../../../kernel/library/catalogue.ts";

/** A work as prose names it: by its authors and year. */

const SENTENCE_BREAK = /[.!?。][”"*]*\s+[\p{Lu}“"*]|\n\s*(?:\n|[-*+|#]|\d+[.)])|\|/u;

function surnamesOf(work: Cited): string[] {
  return (cslOf([work])[0]?.author ?? []).map(
    (name) => name.literal ?? [name["non-dropping-particle"], name.family].filter(Boolean).join(" "),
  );
}

/** As `Vale`, `Vale and Reed` or `Vale et al.`; for a work with no author, its title. */
export function namesOf(work: Cited): string {
  const [first, second, third] = surnamesOf(work);
  if (!first) return `“${work.title}”`;
  return third ? `${first} et al.` : second ? `${first} and ${second}` : first;
}

/** A pattern for the ways in which a work's authors are named. It does not match the last name of a longer list. */
export function namesPattern(work: Cited): string {
  const [first, second, third] = surnamesOf(work).map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!first) return "(?!)";
  const others = third ? String.raw` (?:et al\.?|and colleagues)` : second ? ` (?:and|&) ${second}` : "";
  return String.raw`(?<![\p{L}-]|\p{Lu}\p{L}+,? (?:and|&) )${first}${others}`;
}

/** The brackets of `Vale (2021)` or `(Vale, 2021)` in the sentence with which a text ends. */
export function mentionOf(work: Cited, before: string): (Range & { named: boolean }) | null {
  if (!work.year) return null;
  const [names, year] = [namesPattern(work), String.raw`${work.year}(?:, pp?\. ?[\w–-]+)?\)`];
  const pattern = new RegExp(
    String.raw`(?<=${names}(?:['’]s?)?\*{0,2} )(\(${year})|\(${names},? ${year}`,
    "gu",
  );
  const last = [...before.matchAll(pattern)].at(-1);
  if (!last) return null;
  const to = last.index + last[0].length;
  return SENTENCE_BREAK.test(before.slice(to))
    ? null
    : { from: last.index, to, named: last[1] !== undefined };
}
