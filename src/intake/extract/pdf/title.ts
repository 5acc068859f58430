import { folded } from "../sections.ts";
import { namesIn } from "./byline.ts";
import { legible } from "./glyphs.ts";
import { isSectionName } from "./headings.ts";
import { joinLines, type Vocabulary } from "./joining.ts";
import { type Block, type BodyStyle, type Line, textOf } from "./layout.ts";

const GENRE =
  /^(?:(?:original|research|review|regular|full|short|brief|invited|technical|case|working|discussion|conference|white|systematic|accepted|author|rapid|length|open|access|articles?|papers?|reports?|communications?|letters?|editorial|commentary|perspectives?|study|protocol|manuscript|preprint|draft|note|artigo|artículo|investigation|contribution|contents|chapter|series|no\.?|\d+)\s*)+$/i;
const BANNER =
  /^(?:the )?(?:\S+ ){0,3}(?:journal (?:of|for|on)|proceedings of|transactions (?:on|of)|annals of|revista|zeitschrift)\b|\bjournal$|\b(?:issn|isbn|doi)\b|\bvol(?:ume|\.)? ?\d+.*\d|https?:|www\.|\w@\w|©|^arxiv:|^(?:contents lists )?available (?:online )?at|^(?:sciencedirect|elsevier|springer)$|^(?:nih|hhs) public access|^europe pmc funders/i;
const INSTITUTION =
  /^(?:the )?(?:\S+ ){0,3}(?:universit\S+|institute?|department|faculty|school|organi[sz]ation) (?:of|for|de|für)\b|\buniversity$/i;
const JUNK_METADATA =
  /^microsoft \w+ - |\.(?:docx?|pdf|tex|dvi|e?ps|indd|qxd|qxp|rtf|odt|pptx?|fm|txt|png|jpg|tif)\b|^(?:untitled|unknown|title|no job name|document\d*|layout \d|slide \d|powerpoint presentation|paper title|full page|print$)|\btemplate\b|\d+\.\.\d+|^(?:doi|pii|arxiv):|^[a-z]:\\|_.*_|^\S*[\d_/]\S*$/i;
const COVER_SHEET =
  /jstor is a not-for-profit|see discussions, stats, and author profiles|hal is a multi-disciplinary|to cite this (?:article|version):|this is a repository copy|general rights|citation for (?:the )?published version|terms (?:and|&) conditions of (?:access and )?use|follow this and additional works/i;
const SPARSE_PAGE_CHARS = 500;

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
    if (!isCover(blocks) && printedOn(blocks).length > SPARSE_PAGE_CHARS) break;
  }
  const page = ranked[0]?.page ?? 0;
  const printed = folded(opening.pages.map(printedOn).join(" "));
  const claim = claims.find((text) => printed.includes(folded(text)) || text.split(" ").length > 1);
  const first = ranked[0]?.candidates[0];
  if (claim) return { text: claim, page, lines: [] };
  const isOpeningLine = first !== undefined && first.lines[0] === opening.pages[page]?.[0]?.lines[0];
  return isOpeningLine && first.lines.length < 3 && !/[.,;:。]$/.test(first.text) && first.text.length < 160
    ? first
    : null;
}

function isSoundClaim(claim: string): boolean {
  return (
    claim.length > 3 &&
    claim.length < 400 &&
    !JUNK_METADATA.test(claim) &&
    !BANNER.test(claim) &&
    !GENRE.test(claim)
  );
}

function printedOn(blocks: Block[]): string {
  return textOf(blocks.flatMap((block) => block.lines));
}

function isCover(blocks: Block[]): boolean {
  const printed = printedOn(blocks);
  return printed.length < 2500 && COVER_SHEET.test(printed);
}

/** An archive's cover sheet sets everything alike, but puts the title straight above a line of authors. */
function labelled(blocks: Block[], page: number, vocabulary: Vocabulary): Title | null {
  const lines = blocks.flatMap((block) => block.lines);
  const end = lines.findIndex(({ text }) => /^Author\(s\):/.test(text));
  if (end < 1 || end > 4 || !isCover(blocks)) return null;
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
    for (const line of lines.filter(({ text }) => !GENRE.test(text) || lines.at(0)?.text !== text)) {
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
    .filter(({ text }) => !GENRE.test(text) && !BANNER.test(text) && !isSectionName(text));
}

function withoutNoteMark(text: string): string {
  return text.replace(/\s*[*∗†‡⋆☆✩,]+$|(?<=\p{L}{3}|[?)])[¹²³]$/u, "").trim();
}

function onPage(candidates: Candidate[], blocks: Block[], claims: string[], opening: Opening): Title | null {
  const plausible = candidates.filter((candidate) => !isMasthead(candidate, candidates, opening));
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
  const isOwnFont = !opening.body.fonts.has(largest.lines[0]?.font ?? "") && largest === plausible[0];
  if (
    largest.size < (isOwnFont ? 0.98 : 1.12) * opening.body.size ||
    /^\d+(?:\.\d+)*\.? \p{Lu}\p{Ll}+$/u.test(largest.text)
  )
    return null;
  return withSubtitle(largest, plausible, blocks, opening.body);
}

/** A journal's or institution's name can be set larger than the title, which is then the next in size. */
function isMasthead(candidate: Candidate, all: Candidate[], { margins, body }: Opening): boolean {
  const words = ({ text }: Candidate): number => text.split(" ").length;
  const rivals = all.filter(
    (other) =>
      other !== candidate &&
      other.size > 1.2 * body.size &&
      words(other) > 3 &&
      namesIn(other.text).length < 2,
  );
  if (rivals.length === 0 || words(candidate) > 8) return false;
  if (INSTITUTION.test(candidate.text)) return true;
  const name = folded(candidate.text);
  const mentions = [...margins, ...all.flatMap(({ lines }) => lines.map(({ text }) => text))];
  const isCited = (text: string): boolean =>
    new RegExp(`${name}(?:vol|volume)?\\d{5}|\\d{4}${name}$`, "u").test(folded(text));
  const isHomepage =
    mentions.some((text) => /^journal homepage/i.test(text)) &&
    rivals.some(({ lines }) => (lines[0]?.baseline ?? 0) > (candidate.lines[0]?.baseline ?? 0)) &&
    (candidate.lines[0]?.baseline ?? 0) < 130;
  const isLogo =
    words(candidate) === 1 && /^[\p{Ll}\p{Lu}]+$/u.test(name) && all.some(({ text }) => text.length > 200);
  return isHomepage || isLogo || mentions.some(isCited);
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
    !INSTITUTION.test(next.text);
  return title.text.endsWith(":") || (isProse && printedOn(blocks).length < SPARSE_PAGE_CHARS)
    ? merged(title, next)
    : title;
}
