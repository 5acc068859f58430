import { folded } from "../sections.ts";
import { isSectionName } from "./headings.ts";
import { isSameSize, type Line, textOf } from "./layout.ts";

const SEPARATOR =
  /\s*(?:\^\{[^}]*\}|[ˡᵒᵖʳˢᵗᵘᵛʷˣʸᶻ\ufffd]|[,;·•|&\t]|[⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏᵐⁿ*∗†‡§¶✉]+|\s(?:and|AND|und|et|e|y)\s|^and\s)\s*/;
const NAME =
  /^\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|de[lnr]?|d[aiou]s?|l[ae]|bin|al|ter)){0,4} \p{Lu}[\p{L}'’-]+$/u;
const NOT_A_NAME =
  /\b(?:the|of|for|in|on|with|universi\S+|institut\S*|department|school|college|laborator\S+|labs?|cent(?:er|re)|research|sciences?|hospital|press|group|collaborations?|committee|society|inc|ltd|gmbh|corporation|review|report|study|studies|analysis|edition|version|draft|program|google|microsoft|united|states|kingdom|new york|member|ieee|author|editor|engineering|technolog\S+|systems?)\b/i;
const DEGREE = /^(?:Ph\.?D|M\.?D|M\.?Sc|MPH|RN|(?:(?:Senior|Student) )?Member|Fellow|IEEE|[a-h\d])\.?$/;
const YEAR = "((?:19|20)\\d\\d)(?!\\d)";
/** From the surest statement of a year to the least. */
const YEAR_STATEMENTS = [
  `arXiv:\\S+ +(?:\\[\\S+\\] +)?\\d+ \\w+ ${YEAR}`,
  `^Source: .*?${YEAR}`,
  `(?:©|\\bCopyright)(?: ?©| by)?(?: The)?(?: Author\\(?s?\\)?)?[:,]? ?${YEAR}(?![-–])`,
  `\\bPublished(?: online)?:? (?:\\d+ )?\\p{L}+ (?:\\d+, )?${YEAR}`,
  `(?:\\bVol(?:ume|\\.)? ?\\d+[^©]{0,24}?|\\d{1,3} )\\(${YEAR}\\)`,
  `\\b${YEAR}[;,] ?\\d{1,4} ?(?:\\(\\d+\\))?:`,
].map((source) => new RegExp(source, "gmu"));

/** The people that a text names, if it holds nothing else. */
export function namesIn(text: string): string[] {
  const parts = text
    .replace(/^by:? /i, "")
    .replace(/,? ([JS]r|III?)\b\.?/g, " $1")
    .split(SEPARATOR)
    .map((part) => part.trim().replace(/^and /, ""))
    .filter((part) => part !== "" && !DEGREE.test(part));
  return parts.every((part) => NAME.test(part) && !NOT_A_NAME.test(part)) ? parts : [];
}

/** The names under a title. A list that may be partial or mixed with addresses is worse than none. */
export function authorsOf(page: Line[], title: Line[], claimed: string): string[] {
  const labelled = page.find(({ text }) => text.startsWith("Author(s):"));
  if (labelled) return namesIn(labelled.text.slice("Author(s):".length));
  return bylineOf(page, title) ?? confirmed(claimed, page);
}

function bylineOf(page: Line[], title: Line[]): string[] | null {
  const end = title.at(-1);
  if (!end) return null;
  const below = page.filter((line) => line.baseline > end.baseline + 1);
  below.sort((a, b) => Math.round((a.baseline - b.baseline) / 3) || a.left - b.left);
  const stop = below.findIndex(
    ({ text }) => isSectionName(text) || /^(?:abstract|resumo|summary)\b/i.test(text),
  );
  const zone = below.slice(0, stop < 0 ? 14 : stop);
  const top = zone.slice(0, 5);
  // Several names with the marks of their institutions are a byline, whatever stands above them in another font.
  const marked = top.find(({ text }) => /[¹²³]/.test(text) && namesIn(text).length > 1);
  const first = top.find(({ text, font }) => opensWithName(text) && (!marked || font === marked.font));
  if (!first) return null;
  const alike = zone.filter((line) => line.font === first.font && isSameSize(line.size, first.size));
  // The last words of a subtitle or a translated title can look like a name.
  if (alike[0] !== first) return null;
  const address = alike.findIndex(
    ({ text }) =>
      NOT_A_NAME.test(text.replace(/(?:Senior |Student )?Member|IEEE/g, "")) || /[@:]|\d{3}/.test(text),
  );
  const lines = address < 0 ? alike : alike.slice(0, address);
  if (alike.slice(lines.length).some(({ text }) => opensWithName(text))) return null;
  // Names set in a grid are drawn in their true order, which need not be row by row.
  const drawn = page.filter((line) => lines.includes(line));
  const text = drawn.map((line, at) => line.text + (wraps(line, drawn[at + 1]) ? " " : ",")).join("");
  const names = namesIn(text);
  // Two or three capitalised words may be a subtitle, unless something else marks them as a person.
  const isPersonal =
    names.length > 1 || /[.¹*∗†]/.test(text) || zone.some((line) => /@|universi|institut/i.test(line.text));
  return names.length > 0 && isPersonal ? [...new Set(names)] : null;
}

function opensWithName(text: string): boolean {
  return namesIn(text.split(SEPARATOR)[0] ?? "").length > 0;
}

/** A long list breaks wherever the line is full, even inside a name. */
function wraps(line: Line, next: Line | undefined): boolean {
  const step = ((next?.baseline ?? 0) - line.baseline) / line.size;
  return line.text.length > 45 && step > 0 && step < 2.3;
}

/** Metadata often names the typist or only the first author, so it counts where the page shows it whole. */
function confirmed(claimed: string, page: Line[]): string[] {
  const names = namesIn(claimed);
  const printed = folded(textOf(page));
  if (!names.every((name) => printed.includes(folded(name)))) return [];
  return names.length > 1 || textOf(page).length < 300 ? names : [];
}

/** The year of publication, where the first page's imprint states just one. */
export function yearOf(imprint: string[]): number | null {
  const text = imprint.join("\n").replaceAll("\t", " ");
  for (const statement of YEAR_STATEMENTS) {
    const years = new Set([...text.matchAll(statement)].map((match) => Number(match[1])));
    if (years.size > 0) return years.size === 1 ? ([...years][0] ?? null) : null;
  }
  return null;
}
