import { z } from "zod";
import type { CslName, CslRecord } from "../../citations/csl.ts";
import { wordsOf } from "./markup.ts";

const TYPES: Record<string, string> = {
  "journal-article": "article-journal",
  "proceedings-article": "paper-conference",
  "book-chapter": "chapter",
  "book-section": "chapter",
  "book-part": "chapter",
  "posted-content": "article",
  "reference-entry": "entry",
  book: "book",
  monograph: "book",
  "edited-book": "book",
  "reference-book": "book",
  proceedings: "book",
  dissertation: "thesis",
  dataset: "dataset",
  standard: "standard",
  report: "report",
};

/** A detail in a form that was not expected costs only that detail. */
const Text = z.string().optional().catch(undefined);
const Texts = z.array(z.string()).catch([]);
const Names = z.array(z.object({ given: Text, family: Text, suffix: Text, name: Text })).catch([]);
const Dated = z
  .object({ "date-parts": z.array(z.array(z.int().nullable())) })
  .optional()
  .catch(undefined);
const Details = z.object({
  type: Text,
  DOI: Text,
  URL: Text,
  author: Names,
  editor: Names,
  translator: Names,
  issued: Dated,
  "container-title": Texts,
  volume: Text,
  issue: Text,
  page: Text,
  "article-number": Text,
  "edition-number": Text,
  publisher: Text,
  "publisher-location": Text,
  language: Text,
  abstract: Text,
  ISSN: Texts,
  ISBN: Texts,
});

/** One of Crossref's works as a CSL record. */
export function crossrefRecord(message: object, title: string | null): CslRecord {
  const work = Details.parse(message);
  const date = work.issued?.["date-parts"][0]?.filter((part) => part !== null) ?? [];
  const containers = work["container-title"].map(wordsOf);
  // A chapter's series comes before its book.
  const isInSeries = TYPES[work.type ?? ""] === "chapter" && containers.length > 1;
  const abstract = work.abstract?.replace(/<jats:title>\s*Abstract\s*<\/jats:title>/i, "");
  const record = {
    type: TYPES[work.type ?? ""],
    title,
    author: namesIn(work.author),
    editor: namesIn(work.editor),
    translator: namesIn(work.translator),
    issued: date.length > 0 && { "date-parts": [date] },
    "container-title": containers[isInSeries ? 1 : 0],
    "collection-title": isInSeries && containers[0],
    volume: wordsOf(work.volume),
    issue: wordsOf(work.issue),
    page: wordsOf(work.page ?? work["article-number"]),
    edition: work["edition-number"] !== "0" && wordsOf(work["edition-number"]),
    publisher: wordsOf(work.publisher),
    "publisher-place": wordsOf(work["publisher-location"]),
    language: wordsOf(work.language),
    abstract: wordsOf(abstract?.replace(/<\/jats:(?:p|title)>/g, " ")),
    DOI: work.DOI,
    ISSN: work.ISSN[0],
    ISBN: work.ISBN[0],
    URL: work.URL,
  };
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value));
}

function namesIn(people: z.infer<typeof Names>): CslName[] | null {
  const names = people.flatMap((person): CslName | [] => {
    const [given, family, suffix, name] = [person.given, person.family, person.suffix, person.name].map(
      wordsOf,
    );
    if (given && family) return { family, given, ...(suffix && { suffix }) };
    const literal = name || family || given;
    return literal ? { literal } : [];
  });
  return names.length > 0 ? names : null;
}
