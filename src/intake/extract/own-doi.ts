import { doisIn, isSameDoi, type Mention, soleDoi } from "./doi.ts";
import type { Extracted } from "./extraction.ts";
import type { FrontPages } from "./front-pages.ts";
import { folded } from "./sections.ts";

const LABEL =
  /(?:\bdoi\b[\s:*]*|digital object identifier[\s:]*|[<[(]?(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/)+$/i;
const SELF_CITATION =
  /cite this|to cite|citation:|cite as|reference format|link to this|como citar|citar como/i;
const OTHER_WORK =
  /\b(?:errat(?:um|a)|corrigendum|correction|retraction|comment(?:ary)?|reply|response|addendum) (?:to|on|of|for)\b|original (?:article|paper|version)|refers to|related (?:article|paper)|see also|\bsee\b|companion|data(?:sets?)? (?:are|is|avail)|\bcode\b|deposited|earlier version|extended version|supplementa|supporting information|book doi|you may (?:also|be)/i;
const REFERENCE =
  /^(?:\[\d+\]|\d{1,3}\.? |[⁰¹²³⁴-⁹*∗†]|- )|\bet al\b|\(\d{4}[a-z]?\)|\p{Lu}\p{Ll}+, \p{Lu}\./u;
const IMPRINT =
  /©|copyright|\bis[sb]n\b|\breceived\b|\baccepted\b|\bpublished\b|\bvol(?:ume|\.) ?\d|licen[cs]e/i;
const DATA_ARCHIVE = /^10\.(?:5281|5061|6084|17605|7910|1594|17632|24433)\//;

/** The work's own DOI, from the surest place that has one. Where that place holds rivals, it has no say. */
export function ownDoi(stem: string, extracted: Extracted, front: FrontPages): string | null {
  const isNote = extracted.pages === null;
  const mentions = front.paragraphs.flatMap(doisIn).filter(({ before }) => !/stable\/$/.test(before));
  const inMargins = front.margins
    .flatMap(doisIn)
    .filter(({ before }) => !/stable\/$/.test(before) && !OTHER_WORK.test(before));
  const claimed = (extracted.imprint?.metadata ?? []).flatMap(doisIn);
  const isClaimed = ({ doi }: Mention): boolean => claimed.some((claim) => isSameDoi(claim.doi, doi));
  const named = ({ doi }: Mention): boolean =>
    folded(stem).length > 7 &&
    [doi, doi.slice(doi.indexOf("/"))].some((form) => folded(form) === folded(stem));
  const standing = mentions.filter(
    (mention) =>
      standsAlone(mention, isNote) &&
      (front.isBook || isNote || !DATA_ARCHIVE.test(mention.doi) || /^doi/i.test(mention.before)),
  );
  const printed = [...inMargins, ...mentions];
  const places: (() => Mention[])[] = [
    () => [...printed, ...claimed].filter(named),
    () =>
      doisIn(
        /^10\.\d{4,9}(?:[_@:]|%2F)[^\s_]+(?:_\d+)?$/i.test(stem) && printed.length + claimed.length === 0
          ? stem.replace(/[_@:]/, (mark) => (/%2F/i.test(stem) ? mark : "/"))
          : "",
      ),
    () =>
      printed.some(isClaimed)
        ? printed.filter((mention) =>
            claimed.some(({ doi }) => isSameDoi(doi, mention.doi) || mention.doi.startsWith(`${doi}_`)),
          )
        : [],
    () => inMargins,
    () => (isNote ? [] : mentions.filter((mention) => citesItself(mention, extracted.title))),
    () => standing,
    () => (isNote ? [] : mentions.filter((mention) => isInImprint(mention, front.isBook))),
    () => claimed,
    () =>
      front.all
        .filter((text) => /cite this/i.test(text))
        .flatMap(doisIn)
        .filter((mention) => citesItself(mention, extracted.title)),
    () => doisIn(/^\d{6,7}\.\d{6,7}$/.test(stem) && !isNote ? `10.1145/${stem}` : ""),
  ];
  for (const place of places) {
    const doi = soleDoi(place().map((mention) => mention.doi));
    if (doi) return doi;
  }
  return null;
}

/** In a note, a bare link is more likely something to read than the note's own address. */
function standsAlone({ before, after }: Mention, isNote: boolean): boolean {
  if (isNote && !/^\W*doi\W*:/i.test(before)) return false;
  return (
    LABEL.test(before) &&
    /^(?:[\W_]*|article )$/i.test(before.replace(LABEL, "")) &&
    (!isNote || !/\p{L}/u.test(after.replace(/\S+/, "")))
  );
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
  if (/\b(?:at|in|from|as|by)[:\s]*$|\($/i.test(lead)) return false;
  const isJournalLine =
    lead.length < 90 &&
    /\d+ ?[:,(] ?\(?e?\d+/.test(lead) &&
    !/^\W|\p{Lu}\.[ ,]|\bet al\b|^\d+\.? /u.test(lead);
  if (isJournalLine) return true;
  return (
    /©/.test(lead.slice(-200)) ||
    (IMPRINT.test(lead.slice(-120) + after.slice(0, 80)) && !REFERENCE.test(lead))
  );
}
