import { doisIn, isSameDoi, type Mention, soleDoi, whole } from "./doi.ts";
import type { Extracted } from "./extraction.ts";
import { doiSpelledBy, isNamedAfter } from "./file-names.ts";
import type { FrontPages } from "./front-pages.ts";
import { isPublishersLead, TITLED } from "./publishers-lines.ts";
import { folded } from "./sections.ts";

const LABEL =
  /(?:(?:\bdoi\b\]?|digital object identifier)(?: (?:no\.?|number|link|url)|\s?\(doi\))?[\s:：*.=–-]*(?:\\?[[(<] ?)?|[<[]?(?:https?:\/\/)?(?:(?:dx\.|www\.)?doi\.org|doi\.(?:acm|ieeecomputersociety)\.org|www\.[a-z]+\.org\/(?:cgi|lookup)\/doi)\/){1,3}$/i;
const SELF_CITATION =
  /cite this|to cite|citation:|cite as|cite (?:the|our) (?:article|paper)|zitierweise|pour citer|cómo citar|reference format|link to this|como citar|citar como/i;
const OTHER_WORK =
  /\b(?:errat(?:um|a)|corrigendum|correction|retraction|comment(?:ary)?|reply|response|addendum) (?:to|on|of|for)\b|original (?:article|paper|version)|refers to|related (?:article|paper)|see also|\bsee\b(?! front matter)|companion|data(?:sets?)? (?:are|is|avail)|\bcode\b|deposited|earlier version|extended version|supplementa|supporting information|book doi|you may (?:also|be)|linked (?:article|paper|comment|editorial)|in this issue|\b(?:a|reviewed) preprint\b|\bthis data ?set|\bprotocol published|review history|been (?:corrected|retracted)|(?:reproduced|adapted|reprinted) (?:from|with)/i;
const REFERENCE =
  /^(?:\[\d+\]|\d{1,3}\.? |[⁰¹²³⁴-⁹*∗†]|- )|\bet al\b|\(\d{4}[a-z]?\)|\p{Lu}\p{Ll}+, \p{Lu}\./u;
const IMPRINT =
  /©|copyright|\bis[sb]n\b|\breceived\b|\baccepted\b|\bpublished\b|\bvol(?:ume|\.) ?\d|licen[cs]e/i;
/** What journals print just before a paper's DOI: its type, its keywords, or where it appears, with no author. */
const OWN_LINES = [
  /^\W*(?:original|research|review|case|short|brief) (?:article|paper|research|report|communication)[\s|]*$/i,
  /^\W*(?:(?:bio|med)Rxiv preprint|this (?:article|paper) is available (?:online )?at:?)\s*$/i,
  /^\W*(?:key ?words|index terms)\b.{0,300}$/i,
  /(?:^|\. )\(\p{Lu}[\p{L} .]{2,60} \d{4} ?; ?\d+[\w:()–, -]{0,30}\.?\)\.? ?\[?$/u,
  /\[S\d{4}-\d{3}[\dX]\(\d\d\)[\d-]+X?\] ?\[?$/,
];
/** A sentence that goes on after a DOI is talking about that work. */
const SENTENCE_GOES_ON = /^[.,)]* (?:is|was|are|were|has|which|who|showed|found|reported) /;
const DATA_ARCHIVE = /^10\.(?:5281|5061|6084|17605|7910|1594|17632|24433)\//;

/** The work's own DOI, from the surest place that has one. Where that place holds rivals, it has no say. */
export function ownDoi(stem: string, extracted: Extracted, front: FrontPages): string | null {
  const isNote = extracted.pages === null && !front.isBook;
  // JSTOR's stable addresses have the form of a DOI, whether or not the work has that one.
  const mentionsIn = (texts: string[]): Mention[] =>
    texts.flatMap(doisIn).filter(({ before }) => !before.endsWith("stable/"));
  const claimed = mentionsIn(extracted.imprint?.metadata ?? []);
  const linked = mentionsIn(extracted.imprint?.links ?? []);
  const inText = mentionsIn(front.paragraphs)
    .flatMap((mention) => (isNote ? mention : (whole(mention, claimed, linked) ?? [])))
    .filter((mention) => !isNote || isNoteHeader(mention));
  const inMargins = mentionsIn(front.margins).filter(({ before }) => !OTHER_WORK.test(before));
  const printed = [...inMargins, ...inText];
  const isClaimed = (mention: Mention): boolean =>
    claimed.some(({ doi }) => isSameDoi(doi, mention.doi) || mention.doi.startsWith(`${doi}_`));
  const selfCitations = (mentions: Mention[]): Mention[] =>
    mentions.filter((mention) => citesItself(mention, extracted.title));
  const spelled = doisIn(doiSpelledBy(stem, isNote));
  const places = [
    [...printed, ...claimed].filter(({ doi }) => isNamedAfter(stem, doi)),
    printed.filter(isClaimed),
    inMargins,
    selfCitations(inText),
    inText.filter((mention) => standsAlone(mention, front.isBook)),
    // A name can be given by mistake, so it yields to what the file plainly prints as its own.
    spelled.filter((mention) => !isGarbled(mention, [...printed, ...claimed])),
    inText.filter((mention) => isInImprint(mention, front.isBook)),
    claimed,
    inText.filter((mention) => closesInBrackets(mention) || followsOwnLine(mention)),
    inText.filter((mention) => isGivenByPublisher(mention, extracted.authors)),
    selfCitations(mentionsIn(front.all.filter((text) => /cite this/i.test(text)))),
    spelled,
  ];
  return places.map((mentions) => soleDoi(mentions.map(({ doi }) => doi))).find(Boolean) ?? null;
}

/** A name that is a printed DOI cut short, or with something added, is no DOI of its own. */
function isGarbled({ doi }: Mention, printed: Mention[]): boolean {
  const name = folded(doi);
  return printed.some((other) => name.startsWith(folded(other.doi)) || folded(other.doi).startsWith(name));
}

/** In a note, a bare link is more likely something to read than the note's own address. */
function isNoteHeader({ before, after }: Mention): boolean {
  return /^\W*doi\W*:/i.test(before) && !/\p{L}/u.test(after.replace(/^\S+/, ""));
}

function standsAlone({ doi, before }: Mention, isBook: boolean): boolean {
  if (DATA_ARCHIVE.test(doi) && !isBook && !/^\W*doi/i.test(before)) return false;
  return (
    LABEL.test(before) &&
    /^[-\s*_>#[(\\]*(?:(?:article|paper|chapter|crossref)(?:'s)? |(?:permanent link|permalink|ur[il]):? )?$/i.test(
      before.replace(LABEL, ""),
    ) &&
    !/^\*\s?http/.test(before)
  );
}

/** Some journals end the abstract so. Within a sentence, or after an author and a year, it is a citation. */
function closesInBrackets({ doi, before, after }: Mention): boolean {
  const opening = /\\?\[ ?$/;
  const lead = before.replace(LABEL, (label) => (label.includes("[") ? "[" : ""));
  if (!opening.test(lead) || !/^\.? ?\\?\]\.?\s*(?:$|key ?words|index terms)/i.test(after)) return false;
  const text = lead.replace(opening, "").trim();
  if (DATA_ARCHIVE.test(doi) || OTHER_WORK.test(text.slice(-160))) return false;
  if (text === "") return true;
  const isReference = REFERENCE.test(text.slice(0, 60)) || REFERENCE.test(` ${text.slice(-160)}`);
  return LABEL.test(before) && text.length > 150 && /\.$/.test(text) && !isReference;
}

function followsOwnLine({ doi, before }: Mention): boolean {
  if (!LABEL.test(before) || DATA_ARCHIVE.test(doi) || OTHER_WORK.test(before.slice(-160))) return false;
  const lead = before.replace(LABEL, "");
  return !/\bet al\b/.test(lead.slice(-80)) && OWN_LINES.some((line) => line.test(lead));
}

function isGivenByPublisher({ doi, before, after }: Mention, authors: string[]): boolean {
  if (DATA_ARCHIVE.test(doi) || SENTENCE_GOES_ON.test(after)) return false;
  // Only a publisher spells the label out, and the AGU prints none.
  if (/digital object identifier\W*$/i.test(before))
    return !/original|erratum|correction/i.test(before.slice(-80));
  if (/^\W*(?:(?:research|review) (?:article|letter)\s*)?$/i.test(before) && !/\d|^- /.test(before))
    return before !== "" || /^\s*(?:$|key points)/i.test(after);
  const lead = before.replace(LABEL, "");
  const others = lead
    .slice(-160)
    .replace(/supplementary (?:material|information)|supporting information/gi, "");
  return !OTHER_WORK.test(others) && isPublishersLead(lead, authors);
}

function citesItself({ before, after }: Mention, title: string | null): boolean {
  const name = folded(title ?? "");
  const hasTitle = name.length > 20 && folded(before + after).includes(name);
  const rest = before.replace(title ?? "", "");
  if (OTHER_WORK.test(rest.slice(-120)) || /10\.\d{4,9}\//.test(before)) return false;
  return hasTitle || (SELF_CITATION.test(before.slice(0, 60)) && before.length < 600);
}

/** A labelled DOI among the publisher's own lines, rather than in a sentence or a reference. */
function isInImprint({ doi, before, after }: Mention, isBook: boolean): boolean {
  if (!LABEL.test(before) || OTHER_WORK.test(before.slice(-160)) || (DATA_ARCHIVE.test(doi) && !isBook))
    return false;
  const lead = before.replace(LABEL, "");
  if (/\b(?:at|in|from|as|by)[:\s(]*$/i.test(lead)) return false;
  const isJournalLine =
    lead.length < 90 &&
    !TITLED.test(lead) &&
    /\d+ ?[:,(] ?\(?e?\d+/.test(lead) &&
    !/^\W|\p{Lu}\.[ ,]|\bet al\b|^\d+\.? /u.test(lead);
  if (isJournalLine) return !SENTENCE_GOES_ON.test(after);
  return (
    /©/.test(lead.slice(-200)) ||
    (IMPRINT.test(lead.slice(-120) + after.slice(0, 80)) && !REFERENCE.test(lead))
  );
}
