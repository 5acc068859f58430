import type { CslName, CslRecord } from "../../base/citations/csl.ts";
import { namesOf, writtenName } from "../../base/citations/names.ts";
import { withoutMarkup } from "../../base/citations/tex.ts";
import type { ManifestRows, Work } from "./manifest.ts";
import { retagged } from "./tags.ts";

/** A work's record and its short fields (title, authors, year, identifiers) say the same, however it is corrected. */

export type Description = Pick<
  Work,
  "title" | "authors" | "year" | "species" | "doi" | "arxiv" | "isbn" | "ssrn"
> & { csl: CslRecord };

const NOT_HERS = new Set([
  "file",
  "model",
  "crossref",
  "arxiv",
  "calibre",
  "openalex",
  "unpaywall",
  "pmc",
  "datacite",
]);
const TYPES: Record<string, string> = {
  paper: "article-journal",
  preprint: "article",
  book: "book",
  standard: "standard",
  regulation: "regulation",
  report: "report",
};
const SPECIES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(TYPES).map(([species, type]) => [type, species])),
  "article-magazine": "paper",
  "article-newspaper": "paper",
  "paper-conference": "paper",
  chapter: "paper",
  review: "paper",
  "review-book": "paper",
  manuscript: "preprint",
  thesis: "book",
  legislation: "regulation",
  bill: "regulation",
  treaty: "regulation",
  legal_case: "regulation",
};
/** Each short field, and the field of the record that says the same. */
const TWINS = {
  title: "title",
  authors: "author",
  year: "issued",
  species: "type",
  doi: "DOI",
  isbn: "ISBN",
};
const ARXIV = /(?:arxiv\.org\/(?:abs|pdf)\/|arxiv[:.] ?)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?\/\d{7})/i;

/** A work's fields, from its record. The title is empty when the record has none. */
export function describedAs(record: CslRecord): Description {
  const { id: _id, "citation-key": _key, ...csl } = record;
  const { DOI = "", ISBN = "", URL = "", issued } = record;
  const dated = /(?<!\d)\d{4}(?!\d)/.exec(issued?.raw ?? issued?.literal ?? "");
  // The ISBN of a chapter or a paper is that of the volume around it.
  const isbn = record["container-title"] ? null : /97[89]\d{10}|\d{9}[\dX]/i.exec(ISBN.replaceAll("-", ""));
  return {
    title: withoutMarkup(record.title ?? ""),
    authors: (record.author ?? []).flatMap((name) => writtenName(name) || []),
    year: issued?.["date-parts"]?.[0]?.[0] ?? (dated && Number(dated[0])),
    // A note would be taken for her own words.
    species: SPECIES[record.type ?? ""] ?? "report",
    doi: /10\.\d{4,9}\/\S+/.exec(DOI)?.[0].toLowerCase() ?? null,
    arxiv: ARXIV.exec(`${URL} ${DOI} ${record.number ?? ""}`)?.[1] ?? null,
    isbn: isbn?.[0].toUpperCase() ?? null,
    ssrn:
      /ssrn\.com\/\S*abstract(?:_id)?=(\d+)|10\.2139\/ssrn\.(\d+)/i
        .exec(`${URL} ${DOI}`)
        ?.slice(1)
        .join("") ?? null,
    csl,
  };
}

/** What a letter, a case or a statute is listed as when it has no title. It is never exported as one. */
export function untitled(record: CslRecord): string {
  const kind = record.genre ?? record.type?.replace(/[_-]/g, " ") ?? "work";
  const place = [record["container-title"], record.volume, record.number, record.section, record.page];
  const details = place.filter(Boolean).join(" ");
  return `[Untitled ${String(kind).toLowerCase()}${details && `: ${withoutMarkup(details)}`}]`;
}

export function isUntitled({ title, csl }: Pick<Work, "title" | "csl">): boolean {
  return csl !== undefined && !csl.title && title.startsWith("[Untitled ");
}

/** All that is known of a work, whichever release catalogued it. */
export function recordOf(work: Work): CslRecord & { type: string } {
  const { arxiv, ssrn, authors, year, csl } = work;
  const address = arxiv ? `https://arxiv.org/abs/${arxiv}` : ssrn && `https://ssrn.com/abstract=${ssrn}`;
  const title = csl?.title && withoutMarkup(csl.title) === work.title ? csl.title : work.title;
  return {
    ...(!isUntitled(work) && { title }),
    ...(authors.length > 0 && !csl?.author && { author: namesOf(authors) }),
    ...(year !== null && { issued: { "date-parts": [[year]] } }),
    ...(work.doi && { DOI: work.doi }),
    ...(work.isbn && { ISBN: work.isbn }),
    ...(address && !work.sources?.URL && { URL: address }),
    ...csl,
    ...(csl?.title && { title }),
    type: csl?.type ?? TYPES[work.species] ?? "document",
  };
}

export function authorsOf({ authors, csl }: Pick<Work, "authors" | "csl">): CslName[] {
  return csl?.author ?? namesOf(authors);
}

/** Where it was published, as plain text: `Sleep, 12(3), 419–430`. Empty when that is not known. */
export function publishedIn({ csl = {} }: Pick<Work, "csl">): string {
  const { "container-title": container, volume = "", issue, page, publisher } = csl;
  const part = volume + (issue ? `(${issue})` : "");
  const details = container ? [container, part, page?.replace(/-+/g, "–")] : [publisher];
  return withoutMarkup(details.filter(Boolean).join(", "));
}

/** Whether she gave or cleared this field of the record, by a correction or from her own catalogue. */
export function isHers({ sources, csl, describedBy = "file" }: Work, field: string): boolean {
  const isGiven = field === "title" || csl?.[field] !== undefined;
  return !NOT_HERS.has(sources?.[field] ?? (isGiven ? describedBy : "file"));
}

/** A field that is hers yields only to another of her corrections. */
export function withCorrection(
  work: Work,
  correction: Omit<ManifestRows["corrections"], "id" | "work" | "time" | "reason">,
): Work {
  const { fields, retag, csl: set = {}, cleared = [], source = "person" } = correction;
  const mayChange = (field: string): boolean => !NOT_HERS.has(source) || !isHers(work, field);
  const twinOf = (field: string): string => TWINS[field as keyof typeof TWINS] ?? field;
  const short = Object.entries(fields).filter(([field]) =>
    mayChange(field === "describedBy" ? "title" : twinOf(field)),
  );
  const now: Work = { ...work, ...Object.fromEntries(short) };
  const changed = [...Object.keys(set), ...cleared].filter(mayChange);
  const outdated = short.flatMap(([field]) => (field in TWINS ? twinOf(field) : []));
  if (retag) Object.assign(now, retagged(now, retag));
  if (changed.length + outdated.length === 0) return now;

  const csl: CslRecord = { ...now.csl };
  for (const field of [...outdated, ...changed])
    if (!fields.csl || changed.includes(field)) delete csl[field];
  for (const field of changed) if (field in set) csl[field] = set[field];
  // Each of the fields that CSL has no name for is changed on its own, and is cleared as `custom.NAME`.
  const custom = Object.entries({ ...(now.csl?.custom ?? {}), ...(set.custom ?? {}) });
  if (!cleared.includes("custom") && changed.some((field) => /^custom\b/.test(field)))
    csl.custom = Object.fromEntries(custom.filter(([name]) => !changed.includes(`custom.${name}`)));
  const described = describedAs(csl);
  for (const [field, twin] of Object.entries(TWINS))
    if (changed.includes(twin) && !(field in fields) && (field !== "title" || described.title))
      Object.assign(now, { [field]: described[field as keyof typeof TWINS] });
  // A new title changes `describedBy`, which must not make the other fields hers.
  const given = ["title", ...Object.keys(work.csl ?? {})].map((field) => [field, work.describedBy ?? "file"]);
  const fresh = [...outdated, ...changed].map((field) => [field, source]);
  now.sources = { ...Object.fromEntries(given), ...work.sources, ...Object.fromEntries(fresh) };
  if (changed.includes("title")) now.describedBy = source;
  return Object.assign(now, (now.csl || changed.length > 0) && { csl });
}

/** The DOI that a correction gives, in lower case. */
export function doiGivenBy({ fields, csl }: ManifestRows["corrections"]): string | null {
  return fields.doi?.toLowerCase() ?? (csl?.DOI ? describedAs(csl).doi : null);
}
