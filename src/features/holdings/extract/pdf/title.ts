import { folded } from "../sections.ts";
import { isBoilerplate, isCover, isGenre, isInstitution, isSoundClaim } from "./boilerplate.ts";
import { namesIn } from "./byline.ts";
import { legible } from "./glyphs.ts";
import { joinLines, type Vocabulary } from "./joining.ts";
import { type Block, type BodyStyle, type Line, textOf } from "./layout.ts";

export const SPARSE_PAGE_CHARS = 500;
const MASTHEAD_POINTS = 140;

export interface Title {
  text: string;
  /** Where it is printed, counting from 0, and in which lines: none if only the metadata gives it. */
  page: number;
  lines: Line[];
}

export interface Opening {
  /** The blocks of the first few pages. */
  pages: Block[][];
  /** Running heads from all over the document, which tend to repeat the journal's name. */
  margins: string[];
  body: BodyStyle;
  vocabulary: Vocabulary;
}

interface Candidate extends Title {
  size: number;
}

/** The title as the first real page sets it, checked against what the metadata claims. */
export function titleOf(opening: Opening, claimed: string[]): Title | null {
  const claims = claimed.map((claim) => legible(claim).replace(/ +/g, " ").trim()).filter(isSoundClaim);
  const pages = opening.pages.map((blocks, page) => candidatesOf(blocks, page, opening.vocabulary));
  const ranked = pages
    .map((candidates, page) => ({ candidates, page }))
    .filter(({ candidates }) => candidates.length > 0)
    .slice(0, 2);
  for (const { candidates, page } of ranked) {
    const blocks = opening.pages[page] ?? [];
    const found = labelled(blocks, page, opening.vocabulary) ?? onPage(candidates, blocks, claims, opening);
    if (found) return found;
    if (!isCover(printedOn(blocks)) && printedOn(blocks).length > SPARSE_PAGE_CHARS) break;
  }
  const page = ranked[0]?.page ?? 0;
  const printed = folded(opening.pages.map(printedOn).join(" "));
  const claim = claims.find((text) => printed.includes(folded(text)) || text.split(" ").length > 1);
  const first = ranked[0]?.candidates[0];
  if (claim) return { text: claim, page, lines: [] };
  const isOpeningLine =
    first !== undefined &&
    first.lines[0] === opening.pages[page]?.[0]?.lines[0] &&
    (ranked[0]?.candidates.length ?? 0) > 1;
  return isOpeningLine && first.lines.length < 3 && !/[.,;:。]$/.test(first.text) && first.text.length < 160
    ? first
    : null;
}

function printedOn(blocks: Block[]): string {
  return textOf(blocks.flatMap((block) => block.lines));
}

/** An archive's cover sheet sets everything alike, but puts the title straight above a line of authors. */
function labelled(blocks: Block[], page: number, vocabulary: Vocabulary): Title | null {
  const lines = blocks.flatMap((block) => block.lines);
  const end = lines.findIndex(({ text }) => /^Author\(s\):/.test(text));
  if (end < 1 || end > 4 || !isCover(printedOn(blocks))) return null;
  const own = lines.slice(0, end);
  return {
    text: joinLines(own, vocabulary).replace(/^.*Chapter Title: | Chapter Author.*$/g, ""),
    page,
    lines: own,
  };
}

function candidatesOf(blocks: Block[], page: number, vocabulary: Vocabulary): Candidate[] {
  const groups: Line[][] = [];
  for (const { lines } of blocks) {
    for (const line of lines.filter(({ text }) => !isGenre(text) || lines.at(0)?.text !== text)) {
      const group = groups.at(-1);
      const last = group?.at(-1);
      const step = last ? (line.baseline - last.baseline) / line.size : 0;
      const isSameSetting =
        last &&
        Math.abs(last.size - line.size) < 0.05 * line.size &&
        last.fonts.some((font) => line.fonts.includes(font));
      const isSameBlock = last && lines.includes(last);
      const hangs = step > 0 && step < 2.3 && line.size > 13 && namesIn(line.text).length === 0;
      if (group && isSameSetting && (isSameBlock || hangs)) group.push(line);
      else groups.push([line]);
    }
  }
  return groups
    .map((lines) => ({
      text: withoutNoteMark(joinLines(lines, vocabulary)),
      page,
      lines,
      size: lines[0]?.size ?? 0,
    }))
    .filter(({ text }) => text.length < 400 && /\p{L}{3}|\p{Lo}{2}/u.test(text))
    .filter(({ text }) => !isBoilerplate(text));
}

function withoutNoteMark(text: string): string {
  return text.replace(/\s*[*∗†‡⋆☆✩,]+$|(?<=\p{L}{3}|[?)])[¹²³]$|ᵃ⁾?$/u, "").trim();
}

function onPage(candidates: Candidate[], blocks: Block[], claims: string[], opening: Opening): Title | null {
  const plausible = candidates.filter((candidate) => !isMasthead(candidate, candidates, blocks, opening));
  const [largest] = plausible.toSorted((a, b) => Math.round(b.size) - Math.round(a.size));
  if (!largest) return null;
  for (const claim of claims) {
    const confirmed = plausible
      .flatMap((candidate, at) => [candidate, merged(candidate, plausible[at + 1])])
      .find(({ text }) => folded(text) === folded(claim));
    const isProminent =
      confirmed &&
      (confirmed.size >= 0.9 * largest.size ||
        claim.split(" ").length > Math.max(4, largest.text.split(" ").length));
    if (!confirmed || !isProminent) continue;
    const title = withSubtitle(confirmed, plausible, blocks, opening.body);
    return title === confirmed && !/\p{Ll}{4}/u.test(title.text) ? { ...title, text: claim } : title;
  }
  if (largest.size < 1.12 * opening.body.size) {
    // Some journals set the title no larger than the text. It is still what the authors' names stand under.
    const at = plausible.slice(0, 6).findIndex(({ text }) => namesIn(text).length > 1);
    const above = plausible[at - 1];
    if (above && above.text.split(" ").length > 3 && !above.text.endsWith(".")) return above;
  }
  const isOwnFont = !opening.body.fonts.has(largest.lines[0]?.font ?? "") && largest === plausible[0];
  if (
    largest.size < (isOwnFont ? 0.98 : 1.12) * opening.body.size ||
    /^\d+(?:\.\d+)*\.? \p{Lu}\p{Ll}+$/u.test(largest.text)
  )
    return null;
  return withSubtitle(largest, plausible, blocks, opening.body);
}

/** A journal's or institution's name can be set larger than the title, which is then the next in size. */
function isMasthead(
  candidate: Candidate,
  all: Candidate[],
  printed: Block[],
  { margins, body }: Opening,
): boolean {
  const words = ({ text }: Candidate): number => text.split(" ").length;
  const top = ({ lines }: Candidate): number => lines[0]?.baseline ?? 0;
  const rivals = all.filter(
    (other) =>
      other !== candidate &&
      other.size > 1.2 * body.size &&
      words(other) > 3 &&
      namesIn(other.text).length < 2,
  );
  if (rivals.length === 0 || words(candidate) > 8) return false;
  if (isInstitution(candidate.text)) return true;
  const isLogo =
    words(candidate) === 1 &&
    /^\P{Lo}+$/u.test(candidate.text) &&
    printedOn(printed).length > SPARSE_PAGE_CHARS;
  const isAtHead = top(candidate) < MASTHEAD_POINTS && rivals.some((rival) => top(rival) > top(candidate));
  const mentions = [...margins, ...printed.flatMap(({ lines }) => lines.map(({ text }) => text))];
  const withVolume = new RegExp(`${folded(candidate.text)}(?:vol|volume)?\\d{5}`, "u");
  return (
    isLogo ||
    mentions.some((text) => withVolume.test(folded(text)) || (isAtHead && /^journal homepage/i.test(text)))
  );
}

function merged(title: Candidate, subtitle: Candidate | undefined): Candidate {
  if (!subtitle) return title;
  const joint = /[:?!–—-]$/.test(title.text) || /^\p{Ll}/u.test(subtitle.text) ? " " : ": ";
  return { ...title, text: title.text + joint + subtitle.text, lines: [...title.lines, ...subtitle.lines] };
}

/** Under an article's title, smaller type may as well be a translation. On a book's title page it is a subtitle. */
function withSubtitle(title: Candidate, all: Candidate[], blocks: Block[], body: BodyStyle): Candidate {
  const next = all.includes(title) ? all[all.indexOf(title) + 1] : undefined;
  const drop = (next?.lines[0]?.baseline ?? 0) - (title.lines.at(-1)?.baseline ?? 0);
  if (!next || drop <= 0 || drop > 2.5 * title.size || next.size < 1.12 * body.size) return title;
  const isProse =
    / \p{Ll}{3}/u.test(next.text) &&
    !/\d|^by |\bedit/i.test(next.text) &&
    namesIn(next.text).length === 0 &&
    !isInstitution(next.text);
  return title.text.endsWith(":") || (isProse && printedOn(blocks).length < SPARSE_PAGE_CHARS)
    ? merged(title, next)
    : title;
}
