import type { Cited } from "./resolver.ts";

const RANGE = String.raw`\d{1,5}(?:\s?(?:-{1,2}|[–—])\s?\d{1,5})?`;
const PAGES = `(${RANGE}(?:, ?${RANGE})*)`;
const LABELLED = new RegExp(String.raw`(?<![\p{L}.])(?:pp?\.|pages?)\s?${PAGES}`, "iu");
/** After a year, a key, a title or "Ibid.", a bare number at the end is a page. */
const BARE = new RegExp(String.raw`(?:[,:][”"’]?\s?|\s\\?\[)${PAGES}(?:\\?[)\].])*$`);
const YEAR = /^(?:1[5-9]|20)\d\d$/;

/** A work with the pages that these words, which cite it alone, give for it. */
export function withPages(cited: Cited, words: string): Cited {
  const bare = BARE.exec(words.trim())?.[1]?.split(/, ?/) ?? [];
  // In "Vale, 2020, 4" the year comes before the page.
  const afterYear = bare.slice(bare.findLastIndex((part) => YEAR.test(part)) + 1).join(", ");
  const pages = LABELLED.exec(words)?.[1] ?? afterYear;
  return pages ? { ...cited, pages: pages.replace(/\s?(?:-+|—|–)\s?/g, "–") } : cited;
}

/** Whether a printed page is among some. "417–19" ends at 419. */
export function isAmong(page: string, pages: string): boolean {
  return pages.split(/, ?/).some((range) => {
    const [first = "", last = first] = range.split("–");
    const whole = first.slice(0, Math.max(0, first.length - last.length)) + last;
    return Number(first) <= Number(page) && Number(page) <= Number(whole);
  });
}
