import type { CslItem } from "../../base/citations/csl.ts";
import { describeRetraction, retractedWorks } from "../disclosure/retracted.ts";
import type { ApprovedMain } from "./approved-main.ts";
import { keysOf } from "./citation-keys.ts";
import { recordOf } from "./description.ts";
import type { Work } from "./manifest.ts";
import { isSameTag } from "./tags.ts";

export { describedAs } from "./description.ts";

const SUGGESTED = "Title, authors and year were suggested by a model, and have not been checked.";

export interface Cited extends Work {
  key: string;
  note: string | undefined;
}

/** In order of key. A retracted work stays, with a note that says so, or her `\cite` of it would break. */
export function citedWorks(main: ApprovedMain): Cited[] {
  const retracted = new Map(retractedWorks(main).map((one) => [one.work.id, one]));
  const works = [...main.works(), ...[...retracted.values()].map(({ work }) => work)];
  const keys = keysOf(main, works);
  return works
    .map((work) => {
      const retraction = retracted.get(work.id);
      const notes = [
        retraction && `This work was ${describeRetraction(retraction)}`,
        work.describedBy === "model" && SUGGESTED,
      ];
      return {
        ...work,
        key: keys.get(work.id) ?? work.id,
        note: notes.filter(Boolean).join(". ") || undefined,
      };
    })
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

export function cslOf(works: Cited[]): CslItem[] {
  return works.map((work) => {
    const record = recordOf(work);
    const note = [work.note, record.note].filter(Boolean).join("\n");
    const keyword = keywordsOf(String(record.keyword ?? ""), work.tags ?? []);
    const { key } = work;
    return { id: key, ...record, ...(note && { note }), ...(keyword && { keyword }), "citation-key": key };
  });
}

/** The record's own keywords, and then her other tags. */
function keywordsOf(own: string, tags: string[]): string {
  const listed = [...own.split(/[,;]/), ...own.split(";")];
  const others = tags.filter((tag) => !listed.some((word) => isSameTag(word, tag)));
  const hasCommas = own.includes(";") || others.some((tag) => tag.includes(","));
  return [own, ...others].filter(Boolean).join(hasCommas ? "; " : ", ");
}
