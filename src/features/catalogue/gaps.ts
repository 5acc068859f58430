import type { CslRecord } from "../../base/citations/csl.ts";
import { hyphenated } from "../../base/core/words.ts";
import { describedAs, isHers, recordOf } from "../../kernel/library/description.ts";
import type { Work } from "../../kernel/library/manifest.ts";

const LOOK_UPS = ["crossref", "arxiv"];

/** Whether a catalogue may know more of it than is held. */
export function isWorthAsking(work: Work): boolean {
  const { csl = {}, describedBy = "file", species, sources = {} } = work;
  if (sources.DOI === "person") return true;
  if (work.csl && LOOK_UPS.includes(describedBy)) return false;
  const needed = species === "paper" ? ["container-title", "volume", "page"] : ["publisher"];
  return needed.some((field) => !csl[field] && !isHers(work, field));
}

/** A DOI that was read from a file may be of a work that it cites. One that she gave is believed. */
export function isOfWork(work: Work, title: string | null): boolean {
  const [ours = [], theirs = []] = [work.title, title ?? ""].map((one) => hyphenated(one).split("-"));
  const shared = ours.filter((word) => theirs.includes(word)).length;
  return isHers(work, "DOI") || 2 * shared > Math.min(ours.length, theirs.length);
}

/** The fields of `found` that the work lacks. Nothing that she gave or cleared is among them. */
export function gapsFilledBy(work: Work, found: CslRecord): CslRecord {
  const held = recordOf(work);
  const described = describedAs(found);
  const isWanted = (field: string): boolean => {
    if (isHers(work, field) || JSON.stringify(held[field]) === JSON.stringify(found[field])) return false;
    if (field === "title" || field === "DOI") return false;
    if (field === "ISBN") return !held.ISBN && described.isbn === null;
    if (field === "type") return !work.csl?.type && described.species === work.species;
    // A look-up's word on the DOI that she has since replaced.
    const source = work.sources?.[field] ?? work.describedBy ?? "file";
    if (work.sources?.DOI === "person" && LOOK_UPS.includes(source)) return true;
    if (field === "issued") return work.year === null || (!work.csl?.issued && described.year === work.year);
    if (field === "author")
      return !held.author || (!work.csl?.author && LOOK_UPS.includes(work.describedBy ?? ""));
    return held[field] === undefined;
  };
  return Object.fromEntries(Object.entries(found).filter(([field]) => isWanted(field)));
}
