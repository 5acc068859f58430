import { isReferencesHeading } from "../sections.ts";
import { type BodyStyle, type Paragraph, textOf } from "./layout.ts";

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
  const opening = paragraphs.findIndex(
    ({ lines }) => isSectionName(textOf(lines)) || textOf(lines).length > 400,
  );
  for (let at = marked.length - 1; at >= 0; at--) {
    const paragraph = marked[at];
    const isFrontMatter = isTitlePage && (opening < 0 ? paragraphs.length < 4 || at < 3 : at < opening);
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
  const isOwnFont = lines.every((line) => !line.fonts.some((font) => body.fonts.has(font)));
  const leadsProse = next !== undefined && (next.kind === "heading" || isProse(next));
  if (isSectionName(text))
    return isLarge || leadsProse || (isReferencesHeading(text) && first.size > 0.85 * body.size);
  const words = text.replace(NUMBER, "");
  const letters = words.replace(/[^\p{L}\s]/gu, "");
  if (
    !/^[“"‘]?[\p{Lu}\p{Lo}\d]/u.test(words) ||
    !/\p{L}{3}|\p{Lo}{2}/u.test(words) ||
    letters.length < 0.7 * words.length
  )
    return false;
  if (CAPTION.test(text) || /[,;@=]$|[@=]|\. ?\. ?\./.test(text) || /\t\d+$/.test(lines.at(-1)?.text ?? ""))
    return false;
  if (first.size < 0.88 * body.size || first.text.slice(10).includes("\t")) return false;
  const isNumbered = words !== text;
  const isCapitals = /\p{Lu}{4}/u.test(words) && !/\p{Ll}/u.test(words);
  if (isNumbered && isLarge && !isFrontMatter) return true;
  if (isFrontMatter && !/^\d/.test(text)) return false;
  if (!leadsProse || (/[.:]$/.test(text) && !isLarge && !(isNumbered && isOwnFont))) return false;
  if (isLarge || isNumbered) return isLarge || isOwnFont || isCapitals;
  const follower = next.lines[0];
  const leadsBody =
    next.kind === "heading" ||
    (follower !== undefined && follower.size > 0.9 * body.size && follower.font !== first.font);
  return (
    (isOwnFont && leadsBody && text.length < 100 && !/^\d/.test(text)) ||
    (isCapitals && lines.length === 1 && /^\p{L}/u.test(text))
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
