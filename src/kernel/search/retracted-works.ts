import { clip, plain } from "../../base/core/markdown-text.ts";
import { bullets } from "../../base/core/words.ts";
import { describeRetraction, type Retraction, retractedWorks } from "../disclosure/retracted.ts";
import { titleOf } from "../library/manifest.ts";
import type { LibraryView } from "../library/view.ts";
import { termsOf } from "./terms.ts";

/** A retracted work, as a search gives it: with no passage, since it is no evidence. */
export interface RetractedHit extends Omit<Retraction, "work"> {
  title: string;
  authors: string[];
  year: number | null;
  /** Its file's original name. */
  name: string | null;
}

function hitFor({ main }: LibraryView, { work, ...retraction }: Retraction): RetractedHit {
  const { authors, year } = work;
  const [copy] = main.copiesOf(work.id);
  const name = (copy && main.manifest.files.get(copy.master)?.name) ?? null;
  return { title: titleOf(work), authors, year, name, ...retraction };
}

export function retractedHits(view: LibraryView): RetractedHit[] {
  return retractedWorks(view.main).map((retraction) => hitFor(view, retraction));
}

/** Markdown. Empty when there are none. */
export function retractedText(hits: RetractedHit[]): string {
  const lines = hits.map((hit) => {
    const work = [clip(hit.title, 200), clip(hit.authors.join(", "), 80), hit.year].filter(Boolean);
    return plain(`${work.join(" · ")} (${describeRetraction(hit)})`);
  });
  return lines.length > 0 ? `Held, but no longer evidence:\n\n${bullets(lines)}` : "";
}

/** The retracted works that some words name: by title, author, year, identifier or file. */
export function retractedNamed(view: LibraryView, words: string): RetractedHit[] {
  const { main } = view;
  const wanted = termsOf(words.replace(/\bet al\b|https?:\/\/(?:dx\.)?doi\.org\/|\b(?:doi|arxiv):/gi, " "));
  if (wanted.length === 0) return [];
  return retractedWorks(main).flatMap((retraction) => {
    const { work } = retraction;
    const { authors, year, doi, arxiv, isbn } = work;
    const files = main.manifest.files.among(main.copiesOf(work.id).map(({ master }) => master));
    const names = files.flatMap((file) => main.namesOf(file));
    const known = new Set(termsOf([work.title, ...authors, year, doi, arxiv, isbn, ...names].join(" ")));
    const title = termsOf(work.title);
    const isNamed =
      wanted.every((term) => known.has(term)) ||
      (title.length > 0 && title.every((term) => wanted.includes(term)));
    return isNamed ? hitFor(view, retraction) : [];
  });
}
