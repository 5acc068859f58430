import { flattened } from "../../../../base/core/words.ts";
import { doisIn } from "../doi.ts";
import type { Description, Imprint } from "../extraction.ts";

/** A metadata tag: its name, such as `citation_title` or `dc.creator`, and its value. */
export type Tag = [name: string, value: string];

const MAX_VALUE_CHARS = 400;
const ARXIV = /^(?:arxiv:|https?:\/\/arxiv\.org\/abs\/)(\S+)$/i;

/** What Highwire, Dublin Core and PRISM tags say of a work. Tags for its references are never read. */
export function describedBy(tags: Tag[]): Description & { imprint: Imprint } {
  const tidy = tags
    .map(([name, value]): Tag => [name.toLowerCase().replace(/^dc(?:terms)?[.:]/, "dc."), flattened(value)])
    .filter(([, value]) => value !== "" && value.length <= MAX_VALUE_CHARS);
  const all = (name: string): string[] => tidy.filter(([key]) => key === name).map(([, value]) => value);
  const best = (...names: string[]): string[] => names.map(all).find(({ length }) => length > 0) ?? [];
  const identifiers = ["citation_doi", "prism.doi", "dc.identifier.doi", "dc.identifier"].flatMap(all);
  const container = best("citation_inbook_title", "citation_book_title", "citation_conference_title")[0];
  const journal = best("citation_journal_title", "prism.publicationname")[0];
  const isbn = [...all("citation_isbn"), ...identifiers]
    .map((value) => /^(?:urn:)?(?:isbn:? ?)?((?:97[89]-?)?(?:\d-?){9}[\dX])$/i.exec(value)?.[1])
    .find(Boolean);
  const fields = {
    doi: identifiers.flatMap(doisIn)[0]?.doi,
    arxiv: all("citation_arxiv_id")[0] ?? identifiers.map((value) => ARXIV.exec(value)?.[1]).find(Boolean),
    // The ISBN on a chapter or a paper is that of the volume around it.
    isbn: container || journal ? undefined : isbn,
    journal,
    container,
    volume: best("citation_volume", "prism.volume")[0],
    issue: best("citation_issue", "prism.number")[0],
    pages:
      [best("citation_firstpage", "prism.startingpage")[0], best("citation_lastpage", "prism.endingpage")[0]]
        .filter(Boolean)
        .join("-") || undefined,
    publisher: best("citation_publisher", "dc.publisher")[0],
    language: best("citation_language", "dc.language")[0],
  };
  const dates = best(
    "citation_publication_date",
    "citation_date",
    "dc.issued",
    "dc.date.issued",
    "dc.date",
    "citation_year",
    "citation_online_date",
    "article:published_time",
  );
  const authors = best("citation_author", "citation_authors", "dc.creator", "author").flatMap((names) =>
    names.split(/ ?; ?/),
  );
  return {
    title: best("citation_title", "dc.title")[0] ?? null,
    authors: [...new Set(authors.filter(Boolean))],
    year: Number(/(?<!\d)(?:1\d{3}|20\d\d)(?=\D|\d{4}$|$)/.exec(dates[0] ?? "")?.[0]) || null,
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)),
    imprint: { margins: [], metadata: identifiers },
  };
}
