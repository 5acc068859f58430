import type { Cited } from "./resolver.ts";

const RANGE = String.raw`\d{1,5}(?:\s?(?:-{1,2}|[–—])\s?\d{1,5}|\s?ff?\b)?`;
const PAGES = `(${RANGE}(?:(?:, ?|,? and )${RANGE})*)`;
const LABELLED = new RegExp(String.raw`(?<![\p{L}.])(?:pp?\.|pages?)\s?${PAGES}`, "iu");
/** After a year, a key, a title or "Ibid.", a bare number at the end is a page. */
const BARE = new RegExp(String.raw`(?:[,:][”"’]?\s?|\s\\?\[)${PAGES}(?:\\?[)\].])*$`);
/** In "2020;368:1234", the page is where the article begins. */
const IN_JOURNAL = /; ?\d+(?: ?\([^()]*\))?: ?\d+\.?$/;
const YEAR = /^(?:1[5-9]|20)\d\d$/;

/** A work with the pages that these words, which cite it alone, give for it. */
export function withPages(cited: Cited, words: string): Cited {
  const bare = BARE.exec(words.trim().replace(IN_JOURNAL, ""))?.[1]?.split(/, ?/) ?? [];
  // In "Vale, 2020, 4" the year comes before the page.
  const afterYear = bare.slice(bare.findLastIndex((part) => YEAR.test(part)) + 1).join(", ");
  const pages = LABELLED.exec(words)?.[1] ?? afterYear;
  const tidy = pages.replace(/\s?(?:-+|—|–)\s?/g, "–").replace(/,? and /g, ", ");
  return pages ? { ...cited, pages: tidy } : cited;
}

/** Whether a printed page is among some. "417–19" ends at 419, "417f" at 418, and "417ff" nowhere. */
export function isAmong(page: string, pages: string): boolean {
  return pages.split(/, ?/).some((range) => {
    const [, start, following] = /^(\d+)\s?(f+)$/i.exec(range) ?? [];
    const beyond = Number(page) - Number(start);
    if (following) return beyond >= 0 && (following.length > 1 || beyond <= 1);
    const [first = "", last = first] = range.split("–");
    const whole = first.slice(0, Math.max(0, first.length - last.length)) + last;
    return Number(first) <= Number(page) && Number(page) <= Number(whole);
  });
}
