import { isReferencesHeading } from "../sections.ts";
import { type BodyStyle, type Line, type Paragraph, textOf } from "./layout.ts";

export const CAPTION =
  /^(?:Fig(?:ure|ura)?|FIG(?:URE|URA)?|Tab(?:le|ela|la|elle|leau)?|TAB(?:LE|ELA|LA)|Abb(?:ildung)?|Listing|Algorithm|Quadro|Scheme|[图表圖図])\.?\s*[A-Z]?[\dIVX]+(?:\.\d+)*(?:\s*[.:|–—-](?!\d)|\s*$|\s+[\p{Lu}\p{Lo}])/u;
const NUMBER =
  /^(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,5}\.|[A-H](?:\.\d{1,2})+\.?|[A-H]\.)\s+(?:\|\s+)?(?=[\p{Lu}\p{Lo}])/u;
const SECTION =
  /^(?:abstract|summary|introduction|background|related work|(?:materials? and )?methods?|methodology|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?|appendix|resumo|resumen|résumé|zusammenfassung|einleitung|introdução|introducción|摘要|引言|结论)$/i;
const MAX_HEADING_CHARS = 160;

export function isSectionName(text: string): boolean {
  const name = text.replace(NUMBER, "").replace(/\s*[:.]$/, "");
  return !/^\p{Ll}/u.test(name) && (SECTION.test(name) || isReferencesHeading(name));
}

/** Marks a page's headings. Around a title, names and addresses are set like headings, so type alone is no proof. */
export function withHeadings(paragraphs: Paragraph[], body: BodyStyle, isTitlePage: boolean): Paragraph[] {
  const marked = [...paragraphs];
  const opening = paragraphs
    .map(({ lines }) => textOf(lines))
    .findIndex((text) => isSectionName(text) || text.length > (/universi/i.test(text) ? 600 : 300));
  for (let at = marked.length - 1; at >= 0; at--) {
    const paragraph = marked[at];
    const isFrontMatter = isTitlePage && (opening < 0 || at < opening);
    if (paragraph?.kind === "text" && isHeading(paragraph, marked[at + 1], body, isFrontMatter)) {
      marked[at] = { ...paragraph, kind: "heading" };
    }
  }
  return marked;
}

function isHeading(
  { lines }: Paragraph,
  next: Paragraph | undefined,
  body: BodyStyle,
  isFrontMatter: boolean,
): boolean {
  const [first] = lines;
  const text = textOf(lines);
  if (!first || lines.length > 3 || text.length > MAX_HEADING_CHARS) return false;
  const isLarge = first.size > 1.12 * body.size;
  const leadsProse = next !== undefined && (next.kind === "heading" || isProse(next));
  if (isSectionName(text))
    return isLarge || leadsProse || (isReferencesHeading(text) && first.size > 0.85 * body.size);
  const words = text.replace(NUMBER, "");
  if (first.size < 0.88 * body.size || !readsAsHeading(words, lines)) return false;

  const isNumbered = words !== text;
  if (isFrontMatter && !(isNumbered && /^\d|^[IV]+\. \p{Lu}{4}/u.test(text))) {
    const after = textOf(next?.lines ?? []);
    return (
      isLarge &&
      / \p{Ll}+ \p{Ll}+[^@]*\.$/u.test(after) &&
      !/universi|institut/i.test(after) &&
      !text.includes(",")
    );
  }
  if (isNumbered && isLarge) return true;
  const isOwnFont = lines.every((line) => !line.fonts.some((font) => body.fonts.has(font)));
  const isCapitals = /\p{Lu}{4}/u.test(words) && !/\p{Ll}/u.test(words);
  if (isCapitals && (isLarge || isOwnFont) && /^[\p{Lu} ]+$/u.test(text) && next && first.size > body.size)
    return true;
  if (!leadsProse || (/[.:]$/.test(text) && !isLarge && !(isNumbered && isOwnFont))) return false;
  if (isLarge || isNumbered) return isLarge || isOwnFont || isCapitals;
  if (/^\d/.test(text)) return false;
  const leadsBody =
    next.kind === "heading" ||
    next.lines.some((line) => body.fonts.has(line.font) && line.size > 0.95 * body.size);
  return (isOwnFont && leadsBody && text.length < 100) || (isCapitals && lines.length === 1);
}

/** Not a formula, a caption, a table's row or a line from a table of contents. */
function readsAsHeading(words: string, lines: Line[]): boolean {
  return (
    /^[“"‘]?[\p{Lu}\p{Lo}\d]/u.test(words) &&
    /\p{L}{3}|\p{Lo}{2}/u.test(words) &&
    words.replace(/[^\p{L}\s]/gu, "").length >= 0.7 * words.length &&
    !CAPTION.test(words) &&
    !/[,;]$|^Key ?words:.|[@=]|\. ?\. ?\.|^\p{Lu}\. \p{Ll}/u.test(words) &&
    !lines.some(({ text }) => /.{10}\t|\t\d+$/.test(text))
  );
}

function isProse({ lines }: Paragraph): boolean {
  const text = textOf(lines);
  const isWordy = text.replace(/\P{L}/gu, "").length > 0.55 * text.length;
  return (
    (text.length > 60 || /\p{L}{2}[.。]$/u.test(text)) &&
    isWordy &&
    !CAPTION.test(text) &&
    !lines[0]?.text.slice(8).includes("\t")
  );
}
