import { surname } from "../../../kernel/library/citation.ts";
import { folded } from "./sections.ts";

/** A journal's name and the place in it: `Gut 2019;68:1-9.`, or `Mon. Not. R. Astron. Soc. 400, 1-12 (2019)`. */
const JOURNAL = String.raw`(?:\p{Lu}[\p{L}.]*|eLife)(?: (?:\p{Lu}[\p{L}.]*|of|and|&)){0,6}`;
const PLACE = String.raw`(?:,? \d{4} ?; ?\d+[ (:]+[a-z]{0,4}\d[\d:()–, -]{0,20}| \d+, [\d–-]+ \(\d{4}\)| \(\d{4}\), vol\. .{0,80})`;
const CITED = String.raw`${JOURNAL}${PLACE}[.|\s]*$`;
const ONLY_CITED = new RegExp(`^\\(?${CITED}`, "u");
const ABSTRACT_THEN_CITED = new RegExp(`^.{150,}\\p{Ll}\\. \\(${CITED}`, "u");
const AUTHOR_THEN_CITED = new RegExp(`^(\\p{Lu}[\\p{L} -]+?)(?: \\p{Lu}{1,3},)? et al\\.,? ${CITED}`, "u");
/** An author and a title stand before the journal, so this is a reference. */
export const TITLED = /\p{L}\. \p{Lu}.*\p{L}\. \p{Lu}.*\d{4} ?;/u;
const HAS_AUTHORS = /\bet al\b|\p{Lu}\p{Ll}+,? \p{Lu}{1,3}[.,] |^(?:\[\d+\]|\d{1,3}\.? |[⁰¹²³⁴-⁹])/u;

/** What publishers print just before a paper's own DOI, and before no other. */
const OWN_LEADS = [
  /\bthe online version (?:of this article \(|contains supplementary material available at )$/i,
  /^\W*this article contains supporting information online at \S*$/i,
  /(?:^\W*article is online|citation information can be found) at $/i,
  /^\W*(?:view online|this article['’]s(?: doi is)?|identifiant):? ?$/i,
  /^\W*downloaded from \S+\/doi\/(?:[a-z]+\/)?$/i,
  /\b(?:e-?mail(?: address(?:es)?)?|correspond\w+).{0,200}@\S+(?: \([^()]{1,40}\))?\.? $/i,
  /\bJEL (?:classification|codes?)\b[^.]{0,80}\.? $/i,
  /(?:journals[-_]?permissions(?:\.nav)?|online at \S+\.annualreviews\.org|found in the online version(?: of this article)?\.) $/i,
  /^\W*electronic version URL: \S+ $/i,
];

/** Whether the words before a DOI, less its label, are those with which a publisher gives a paper's own. */
export function isPublishersLead(lead: string, authors: string[]): boolean {
  if (lead.length > 5000) return false;
  if (OWN_LEADS.some((pattern) => pattern.test(lead.slice(-300)))) return true;
  const named = AUTHOR_THEN_CITED.exec(lead)?.[1];
  if (named) return folded(named) === folded(surname(authors[0] ?? ""));
  if (TITLED.test(lead.slice(-200)) && !lead.includes("(")) return false;
  if (HAS_AUTHORS.test(lead.replace(/(?:\p{Lu}\p{Ll}*\. ){3,}/gu, ""))) return false;
  return ONLY_CITED.test(lead) || ABSTRACT_THEN_CITED.test(lead);
}
