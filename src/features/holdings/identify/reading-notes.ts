import type { Extracted } from "../extract/extraction.ts";
import { fieldOf } from "../extract/front-matter.ts";
import { identifiersInFields, NO_IDENTIFIERS } from "../extract/identifiers.ts";
import { isReferencesHeading } from "../extract/sections.ts";
import type { Identity } from "./titles.ts";

/** What Zotero, Citations, Citar and their kin write at the head of a note. */
const MANAGER_FIELD = /^(?:cite[-_ ]?key|citation[-_ ]?key|bibtex[-_ ]?key|zotero.*|roam_refs)$/i;
const READER_FIELD = /^(?:tags|aliases|status|rating|read|date[-_ ]?read|created|related|priority)$/i;
const CALLED_A_NOTE = /\b(?:lit(?:erature)?|reading|paper|source)[-_ /]?notes?\b/i;
const NOTE_HEADING =
  /^(?:#+ |\*\*)(?:my \p{L}+|(?:reading|literature|personal) notes?\b|(?:thoughts|annotations|(?:key )?takeaways|critique|meine notizen|notes de lecture)\W*$)/imu;
const LESSER_HEADING =
  /^(?:#+ |\*\*)(?:notes?|comments?|summary|highlights|key points|questions|quotes|notizen)\b/im;
const HER_VOICE =
  /\b(?:I(?:['’](?:m|d|ve))? [a-z]{2}|[Mm]y [a-z]|[Tt]he authors?\b|[Tt]hey (?:claim|argue|found|show))|^> \[!|^- \[[ x]\]/m;
const OPINION =
  /(?<!["“])\b(?:I (?:think|doubt|suspect|wonder|disagree|agree|find|don['’]t|do not|am not)|[Tt]he authors (?:claim|argue|say|never|do not))\b/;
const PAPER_LINK = /https?:\/\/(?:(?:dx\.)?doi\.org|arxiv\.org\/abs)\/[^\s>]+/g;
const OPENING_LINES = 3;
const PAPER_CHARS = 12_000;

/** A note that carries the details of a paper becomes a work of its own, which is about that paper. */
export function asReadingNote(
  name: string,
  extracted: Extracted,
  stated: Identity,
  isHeld: (title: string | null) => boolean,
): Identity | null {
  if (!/^text\/(?:markdown|plain)$/.test(extracted.mediaType)) return null;
  const { fields } = extracted;
  const link = fieldOf(fields, "url", "source", "link", "paper") ?? openingLink(extracted.markdown);
  const linked = identifiersInFields({ doi: link, arxiv: link });
  const { authors, year, isbn, ssrn, doi: ownDoi, arxiv: ownArxiv } = stated;
  const [doi, arxiv] = [ownDoi ?? linked.doi, ownArxiv ?? linked.arxiv];
  const identifier = doi ?? arxiv ?? isbn ?? ssrn;
  if (identifier === null && authors.length === 0 && !isHeld(stated.title)) return null;
  if (!isReadingNote(name, extracted, identifier !== null || isHeld(stated.title))) return null;
  const title = stated.title ?? identifier ?? name;
  return {
    ...stated,
    ...NO_IDENTIFIERS,
    title: /^(?:my |reading )?notes?\b/i.test(title) ? title : `Note on “${title}”`,
    authors: [],
    year: null,
    csl: undefined,
    species: "note",
    identifiedBy: "title",
    about: { title, authors, year, doi: doi?.toLowerCase() ?? null, arxiv, isbn, ssrn },
    flags: ["reading-note"],
  };
}

/** A paper's address on a line of its own at the head of a note. Several make a list of things to read. */
function openingLink(markdown: string): string | undefined {
  const links = new Set(markdown.match(PAPER_LINK));
  const lines = markdown
    .split("\n")
    .flatMap((line) => line.trim() || [])
    .slice(0, OPENING_LINES);
  const isAlone = (link: string): boolean =>
    lines.some(
      (line) => line.includes(link) && /^\W*(?:(?:link|url|paper|source)\W*)?$/i.test(line.replace(link, "")),
    );
  return links.size === 1 ? [...links].find(isAlone) : undefined;
}

function isReadingNote(name: string, { fields, markdown, authors }: Extracted, namesPaper: boolean): boolean {
  const species = fieldOf(fields, "species");
  if (species !== undefined) return species === "note" && namesPaper;
  const keys = Object.keys(fields);
  const labels = JSON.stringify([name, ...["type", "tags", "category"].map((key) => fieldOf(fields, key))]);
  if (name.startsWith("@") || CALLED_A_NOTE.test(labels) || markdown.includes("zotero://")) return true;
  const headings = [...markdown.matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) => heading);
  const isWholePaper =
    markdown.length > PAPER_CHARS &&
    headings.some(
      (heading) => isReferencesHeading(heading) || /^[\d. ]*(?:introduction|methods)/i.test(heading),
    );
  if (isWholePaper) return false;
  if (keys.some((key) => MANAGER_FIELD.test(key))) return true;
  if (!namesPaper) {
    // The author may be she, and the first heading her own title. Several authors do not say "I think".
    const title = fieldOf(fields, "title");
    const isHeadedAsNote = title !== undefined && NOTE_HEADING.test(markdown.replace(`# ${title}`, ""));
    return isHeadedAsNote || (authors.length > 1 && OPINION.test(markdown));
  }
  return (
    /\bnotes\b/i.test(labels.replaceAll("_", " ")) ||
    keys.some((key) => READER_FIELD.test(key)) ||
    [NOTE_HEADING, LESSER_HEADING].some((sign) => sign.test(markdown)) ||
    (markdown.length < PAPER_CHARS && HER_VOICE.test(markdown))
  );
}
