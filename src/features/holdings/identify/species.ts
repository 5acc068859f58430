import type { Extracted } from "../extract/extraction.ts";
import { fieldOf } from "../extract/front-matter.ts";
import { isBookLike } from "../extract/front-pages.ts";
import type { Identifiers } from "../extract/identifiers.ts";
import { isReferencesHeading } from "../extract/sections.ts";
import { SPECIES, type Species } from "./titles.ts";

const OPENING_CHARS = 2500;
const REPORT_PAGES = 5;

/** arXiv, bioRxiv and medRxiv, SSRN, the OSF servers, Research Square, Preprints.org, ChemRxiv and TechRxiv. */
export const PREPRINT_DOI = /^10\.(?:(?:48550|64898|2139|31219|3123[45]|21203|20944|26434|36227)\/|1101\/\d)/;
/** The formulas with which a document declares itself. They begin a line, where a mention seldom does. */
const STANDARD =
  /^[#* ]*(?:(?:INTERNATIONAL|EUROPEAN|BRITISH) STANDARD(?:$| (?:ISO|IEC|EN|BS|NORME)\b)|Request for Comments: \d|W3C (?:Candidate )?Recommendation,? \d|(?:IEEE Std|FIPS PUB) \d[\w.™-]*$)/m;
const STANDARD_TITLE =
  /^(?:(?:BS |DIN |EN )*(?:ISO|IEC|ANSI|ASTM|ETSI|ECMA)[A-Z/ -]*\d[\d.:-]+(?:\(\w\))?(?:$| [-–—])|RFC \d+(?:$|:)|IEEE Standard for )/;
const REGULATION =
  /^[#* ]*(?:(?:COMMISSION |COUNCIL |IMPLEMENTING |DELEGATED )*(?:REGULATION|DIRECTIVE|DECISION) (?:\(E[UC]\)|\d+\/\d+)|STATUTORY INSTRUMENTS|PUBLIC LAW \d|\d+ CFR Parts? \d|Be it enacted\b|BE IT ENACTED\b)/m;
const REGULATION_TITLE =
  /^(?:Regulation|Directive) (?:\(E[UC]\)|\d+\/\d+)|^[^:]*\b(?:Act|Regulations),? (?:of )?\d{4}$/;
const REPORT =
  /^[#* ]*(?:(?:technical|annual|final|interim|research|project) report|white paper)\b.{0,40}$/im;
const REPORT_TITLE =
  /\b(?:technical|annual|final|interim) report\b|\bwhite paper\b|^report (?:on|of|to)\b|\breport,? \d{4}$/i;
const PREPRINT = /^[#* ]*(?:a )?(?:preprint|(?:\w+ )?working paper)\b.{0,60}$/im;
const ABSTRACT = /^[#* ]*(?:abstract|résumé|resumo|resumen|zusammenfassung|keywords)\b/im;

export const CROSSREF_TYPES = new Map<string | null, Species>([
  ["journal-article", "paper"],
  ["proceedings-article", "paper"],
  ["book-chapter", "paper"],
  ["posted-content", "preprint"],
  ["book", "book"],
  ["monograph", "book"],
  ["edited-book", "book"],
  ["reference-book", "book"],
  ["standard", "standard"],
  ["report", "report"],
]);

/** The kind of document: by its own word, then by its identifiers, then by its form. */
export function speciesOf(extracted: Extracted, { doi, arxiv, isbn, ssrn }: Identifiers): Species {
  const stated = SPECIES.find((species) => species === fieldOf(extracted.fields, "species"));
  if (stated) return stated;
  const opening = extracted.markdown.slice(0, OPENING_CHARS);
  // A note about a law or a report often has its name for a heading.
  const isWritten = /^text\/(?:markdown|plain)$/.test(extracted.mediaType);
  const title = isWritten ? "" : (extracted.title ?? "");
  if (STANDARD.test(opening)) return "standard";
  if (REGULATION.test(opening)) return "regulation";
  if (isbn) return REPORT_TITLE.test(title) ? "report" : "book";
  if (doi && !PREPRINT_DOI.test(doi)) return "paper";
  if (doi || arxiv || ssrn) return "preprint";
  if (isWritten) return "note";
  if (STANDARD_TITLE.test(title)) return "standard";
  if (REGULATION_TITLE.test(title)) return "regulation";
  if (REPORT_TITLE.test(title) || REPORT.test(opening)) return "report";
  if (PREPRINT.test(opening)) return "preprint";
  if (isBookLike(extracted)) return "book";
  if (ABSTRACT.test(opening) || hasReferences(extracted)) return "paper";
  return (extracted.pages ?? 0) >= REPORT_PAGES ? "report" : "note";
}

function hasReferences({ markdown }: Extracted): boolean {
  return [...markdown.matchAll(/^#+ (.+)$/gm)].some(([, heading = ""]) => isReferencesHeading(heading));
}
