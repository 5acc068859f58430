import type { CslRecord } from "../../../base/citations/csl.ts";
import { familyOf } from "../../../base/citations/names.ts";
import type { Extracted, Extraction } from "../extract/extraction.ts";
import { identifiersOf } from "../extract/identifiers.ts";
import { folded } from "../extract/sections.ts";
import { isPublished } from "../intake/versions.ts";

/** Room for a repository's cover sheet and a title page. Further on, a title is that of something cited. */
const OPENING_CHARS = 6000;
const LEAST_SHARED_PAIRS = 0.7;
/** A manuscript is set otherwise than the journal's pages, but not on so few as this. */
const PREVIEW_PAGES = 2;
const PREVIEWED_PAGES = 6;
const BESIDE_THE_WORK =
  /^\W*(?:(?:online |electronic )?supplement(?:ary|al) (?:information|materials?|appendix|data|online)|supporting information|(?:erratum|corrigendum|correction|retraction note|reply|comment)(?: to| on|:)|peer review file)/i;

export const PAYWALL = "gave a log-in or purchase page";

/** Why a download must not be shelved as this work, to follow the site's name in a sentence. Null when it is the work. */
export function objectionTo(read: Extraction, record: CslRecord, arxiv: string | null): string | null {
  if (!read.readable)
    return read.flag === "paywall" ? PAYWALL : `gave a file that cannot be read and checked (${read.flag})`;
  const title = record.title ?? "";
  const text = read.markdown.replace(/<!--.*?-->/g, "").trimStart();
  if ([read.title ?? "", text].some((one) => BESIDE_THE_WORK.test(one)) && !BESIDE_THE_WORK.test(title))
    return "gave a supplement or a notice, and not the work";
  if (isPreview(read, record)) return "gave only the first pages";
  // The name is one that says nothing, so that the file must speak for itself.
  const own = identifiersOf("download", read);
  const [asked, printed] = [record.DOI?.toLowerCase() ?? null, own.doi?.toLowerCase() ?? null];
  if ((asked && asked === printed) || (arxiv && arxiv === own.arxiv)) return null;
  const isRival =
    asked &&
    printed &&
    isPublished({ doi: asked }) &&
    isPublished({ doi: printed }) &&
    !asked.startsWith(printed);
  const opening = folded([read.title, ...read.authors, text.slice(0, OPENING_CHARS)].join(" "));
  const surnames = (record.author ?? []).flatMap((name) => (name.literal ? [] : folded(familyOf(name))));
  const isNamed = surnames.length === 0 || surnames.some((name) => opening.includes(name));
  const isTitled = [title, title.split(/[:?] /)[0] ?? ""].some((one) => isPrinted(one, opening));
  return !isRival && isNamed && isTitled ? null : "gave a file that does not seem to be this work";
}

/** By pairs of words, since any paper on the subject has the words themselves. */
function isPrinted(title: string, opening: string): boolean {
  const words = title.split(/[\s-]+/).flatMap((word) => folded(word) || []);
  const pairs = words.length > 1 ? words.slice(1).map((word, at) => `${words[at]}${word}`) : words;
  return (
    pairs.length > 0 &&
    pairs.filter((pair) => opening.includes(pair)).length >= LEAST_SHARED_PAIRS * pairs.length
  );
}

function isPreview({ pages }: Extracted, { page = "" }: CslRecord): boolean {
  const [, first, last] = /^(\d+)\s*[-–]+\s*(\d+)$/.exec(page) ?? [];
  return pages !== null && pages <= PREVIEW_PAGES && Number(last) - Number(first) + 1 >= PREVIEWED_PAGES;
}
