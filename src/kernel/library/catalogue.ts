import type { CslItem, CslName } from "../../base/citations/csl.ts";
import { hyphenated } from "../../base/core/words.ts";
import { describeRetraction, retractedWorks } from "../disclosure/retracted.ts";
import type { ApprovedMain } from "./approved-main.ts";
import { surname } from "./citation.ts";
import type { Work } from "./manifest.ts";

export { describedAs } from "./description.ts";

const SUGGESTED = "Title, authors and year were suggested by a model, and have not been checked.";
const CORPORATE =
  /\b(?:association|agency|bureau|collaboration|commission|committee|consortium|council|department|group|institute|ministry|office|organi[sz]ation|society|team|university)\b/i;
const SUFFIX = /^(?:[JS]r\.?|II|III|IV)$/;

export const OTHER = { bibtex: "misc", csl: "document" };
export const TYPES: Record<string, typeof OTHER> = {
  paper: { bibtex: "article", csl: "article-journal" },
  preprint: { bibtex: "misc", csl: "article" },
  book: { bibtex: "book", csl: "book" },
  standard: { bibtex: "misc", csl: "standard" },
  regulation: { bibtex: "misc", csl: "regulation" },
  report: { bibtex: "techreport", csl: "report" },
};

export interface Cited extends Work {
  key: string;
  note: string | undefined;
}

/** In order of key. A retracted work stays, with a note that says so, or her `\cite` of it would break. */
export function citedWorks(main: ApprovedMain): Cited[] {
  const taken = new Set<string>();
  const retracted = new Map(retractedWorks(main).map((one) => [one.work.id, one]));
  return [...main.works(), ...retractedWorks(main).map(({ work }) => work)]
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((work) => {
      const short = work.key ?? keyOf(main.manifest.works.get(work.id) ?? work);
      const key = taken.has(short) ? `${short}${work.id.slice(6)}` : short;
      taken.add(key);
      const retraction = retracted.get(work.id);
      const notes = [
        retraction && `This work was ${describeRetraction(retraction)}`,
        work.describedBy === "model" && SUGGESTED,
      ];
      return { ...work, key, note: notes.filter(Boolean).join(". ") || undefined };
    })
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** From the work as first catalogued, and its id, so that neither a correction nor a newcomer breaks her `\cite`. */
function keyOf({ id, authors, title, year }: Work): string {
  const words =
    hyphenated(`${surname(authors[0] ?? "").replaceAll(" ", "")} ${title}`).match(/[a-z]+/g) ?? [];
  return `${words.find((word) => !/^(?:an?|the|on)$/.test(word)) ?? "work"}${year ?? ""}-${id.slice(0, 6)}`;
}

export function cslOf(works: Cited[]): CslItem[] {
  return works.map((work) => ({
    id: work.key,
    type: (TYPES[work.species] ?? OTHER).csl,
    title: work.title,
    author: work.authors.length > 0 ? work.authors.map(nameOf) : undefined,
    issued: work.year === null ? undefined : { "date-parts": [[work.year]] },
    DOI: work.doi ?? undefined,
    ISBN: work.isbn ?? undefined,
    URL: addressOf(work),
    note: work.note,
    ...work.csl,
  }));
}

export function addressOf({ arxiv, ssrn }: Work): string | undefined {
  if (arxiv) return `https://arxiv.org/abs/${arxiv}`;
  return ssrn ? `https://ssrn.com/abstract=${ssrn}` : undefined;
}

export function nameOf(author: string): CslName {
  const parts = author.split(",").flatMap((part) => part.trim() || []);
  const suffix = parts.find((part) => SUFFIX.test(part));
  const [first = "", second, third] = parts.filter((part) => part !== suffix);
  const family = second ? first : surname(first);
  const given = second ?? first.slice(0, -family.length).trim();
  if (!given || third || CORPORATE.test(author) || /\band\b/i.test(author)) return { literal: author };
  return { family, given, ...(suffix && { suffix }) };
}
