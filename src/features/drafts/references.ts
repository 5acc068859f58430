import { writtenName } from "../../base/citations/names.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { bullets } from "../../base/core/words.ts";
import { referenceTo } from "../../kernel/library/citation.ts";
import { authorsOf, publishedIn } from "../../kernel/library/description.ts";
import type { LibraryView } from "../../kernel/library/view.ts";

/** A bibliography by which someone with no access to the library can find each work. */
export function referencesFor(view: LibraryView, pointers: string[]): string {
  const lines = [...new Set(pointers.map((pointer) => entryFor(view, pointer)))];
  return bullets(lines.sort((a, b) => a.localeCompare(b, "en")).map(plain));
}

function entryFor(view: LibraryView, pointer: string): string {
  const { kind, id } = parsePointer(pointer);
  const work = kind === "doc" ? view.main.source(id)?.work : null;
  if (!work) return `${referenceTo(view, pointer).title}${kind === "turn" ? ", in conversation" : ""}.`;
  const { year, title, doi, arxiv, isbn, ssrn } = work;
  const names = authorsOf(work);
  const authors = names.length === work.authors.length ? work.authors : names.map(writtenName);
  const dated = (lead: string): string => (year ? `${lead} (${year})` : lead);
  return [
    ...(authors.length > 0 ? [dated(authors.join("; ")), title] : [dated(title)]),
    publishedIn(work),
    doi && `doi:${doi}`,
    arxiv && `arXiv:${arxiv}`,
    isbn && `ISBN ${isbn}`,
    ssrn && `SSRN ${ssrn}`,
  ]
    .flatMap((part) => (part ? part.replace(/(?<![.?!])$/, ".") : []))
    .join(" ");
}
