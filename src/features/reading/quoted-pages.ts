import { READERS_NOTE } from "../../base/core/readers-notes.ts";
import { overlaps, type Span, sliceText } from "../../base/core/span.ts";
import type { Page } from "./outline.ts";

/** The text of one page of a PDF, cut where a quotation begins and ends on it. */
export interface QuotedPage {
  sheet: number;
  before: string;
  words: string;
  after: string;
}

/** Entities, line breaks in cells, addresses of links, LaTeX's commands and remarks on cells are on no page. */
const UNPRINTED =
  /&(?:[a-z]{2,4}|#\d+);|<\/?(?:br|su[bp]) ?\/?>|(?<=\])\([^\s()]*\)|\\[a-zA-Z]+|\[(?:spans|may span|The columns of this table) [^\]]*\]/g;

/** Each page on which some of a quotation is printed. A reader's note is printed on none. */
export function quotedPages(bytes: Buffer, pages: Page[], quoted: Span): QuotedPage[] {
  const printed = (start: number, end: number): string =>
    sliceText(bytes, { start, end }).replace(UNPRINTED, " ");
  return pages
    .filter((page) => overlaps(page, quoted))
    .flatMap(({ sheet, opening, end: last }) => {
      const notes = bytes.subarray(opening, last).indexOf(`\n${READERS_NOTE}`);
      const end = notes < 0 ? last : opening + notes;
      const [from, to] = [Math.max(opening, quoted.start), Math.min(end, quoted.end)];
      const words = from < to ? printed(from, to) : "";
      return words.trim() ? { sheet, before: printed(opening, from), words, after: printed(to, end) } : [];
    });
}
