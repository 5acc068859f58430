import { html, raw } from "hono/html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { printedPage } from "../../../base/core/printed-pages.ts";
import { type Span, sliceText } from "../../../base/core/span.ts";
import { PAGE_MARK } from "../../../features/reading/outline.ts";
import type { Html } from "../layout.ts";

/** Characters that Unicode sets aside for a program's own use. They carry places through the Markdown. */
const [OPEN, CLOSE, FOLIO, ANCHOR] = ["\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"];
const SET_ASIDE = /[\ufdd0-\ufdd3]/g;

/** A stretch of a text, with some words highlighted. */
export function highlighted(bytes: Buffer, shown: Span, marked: Span): Html {
  // Line by line, and after each line's own Markdown, so that no highlight runs from one block or cell into the next.
  const lit = slice(bytes, marked.start, marked.end).replace(
    /^(?!<!-- page |\|[-:| ]+$)((?:[ \t>]|[-*+#]+ |\d+\. )*)(\S.*)$/gm,
    (_, lead: string, line: string) =>
      lead +
      (/^\||\|$/.test(line)
        ? line.replace(/(?:\\.|[^|\s])(?:\\.|[^|])*/g, `${OPEN}$&${CLOSE}`)
        : `${OPEN}${line}${CLOSE}`),
  );
  return rendered(bytes, slice(bytes, shown.start, marked.start) + lit + slice(bytes, marked.end, shown.end));
}

/** A stretch of a text, in which the heading at each of these offsets can be linked to, as `#at-OFFSET`. */
export function anchored(bytes: Buffer, shown: Span, headings: number[]): Html {
  const starts = headings.filter((start) => shown.start <= start && start < shown.end);
  const sections = starts.map((start, at) =>
    slice(bytes, start, starts[at + 1] ?? shown.end).replace(
      /^[ >]*(?:#+ +)?/,
      `$&${ANCHOR}${start}${ANCHOR}`,
    ),
  );
  return rendered(bytes, slice(bytes, shown.start, starts[0] ?? shown.end) + sections.join(""));
}

function slice(bytes: Buffer, start: number, end: number): string {
  return sliceText(bytes, { start, end: Math.max(start, end) }).replace(SET_ASIDE, "");
}

function rendered(bytes: Buffer, markdown: string): Html {
  const folio = (_: string, sheet: string): string => {
    const page = printedPage(bytes, Number(sheet));
    return String(html`<span class="folio" data-sheet="${sheet}" data-page="${page}">page ${page}</span>`);
  };
  return raw(
    markdownHtml(markdown.replace(PAGE_MARK, `\n${FOLIO}$1${FOLIO}\n`), { headingLevel: 2 })
      // A place that came to lie within a tag, as in a link's address, is given up.
      .replace(/<[a-z](?:"[^"]*"|[^">])*>/g, (tag) => tag.replace(SET_ASIDE, ""))
      .replaceAll(OPEN, "<mark>")
      .replaceAll(CLOSE, "</mark>")
      .replace(/\ufdd2(\d+)\ufdd2/g, folio)
      .replace(/\ufdd3(\d+)\ufdd3/g, '<span id="at-$1"></span>'),
  );
}
