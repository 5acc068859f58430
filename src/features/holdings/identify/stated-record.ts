import type { CslRecord } from "../../../base/citations/csl.ts";
import { dateIn } from "../../../base/citations/dates.ts";
import { namesOf, splitNames, writtenName } from "../../../base/citations/names.ts";
import { flattened } from "../../../base/core/words.ts";
import type { Description } from "../extract/extraction.ts";
import { fieldOf } from "../extract/front-matter.ts";
import { withoutLinks } from "../extract/obsidian.ts";

/** The fields of a record, and what front matter and metadata call them. */
const NAMES = {
  "container-title": ["container-title", "journal", "journaltitle", "booktitle", "container"],
  volume: ["volume"],
  issue: ["issue"],
  page: ["pages", "page"],
  publisher: ["publisher"],
  "publisher-place": ["publisher-place"],
  edition: ["edition"],
  language: ["language", "lang"],
  abstract: ["abstract"],
  URL: ["url"],
};

/** What a file's front matter or metadata says of where it was published. */
export function recordInFields(fields: Description["fields"], year: number | null): CslRecord {
  const text = (...names: string[]): string => {
    const value = withoutLinks(fieldOf(fields, ...names));
    const parts = [value].flat().filter((one) => typeof one === "string" || typeof one === "number");
    return flattened(parts.join("; "));
  };
  const record: CslRecord = Object.fromEntries(
    Object.entries(NAMES).flatMap(([field, names]) => (text(...names) ? [[field, text(...names)]] : [])),
  );
  // With nothing around it, `pages` is its length.
  if (!record["container-title"]) delete record.page;
  const editor = namesOf(splitNames(text("editors", "editor")));
  const issued = dateIn(text("date", "published"));
  const [stated, month] = issued?.["date-parts"]?.[0] ?? [];
  return {
    ...record,
    ...(text("booktitle", "container") && { type: "chapter" }),
    ...(editor.length > 0 && { editor }),
    ...(issued && month && stated === year && { issued }),
  };
}

/** The authors, and a record if the file says more than title, authors and year can hold. */
export function statedRecord({ authors, names, fields, year }: Description): {
  authors: string[];
  csl?: CslRecord;
} {
  const author = names ?? namesOf(authors);
  const isPlain =
    author.length === authors.length &&
    author.every((name, at) =>
      [writtenName(name), `${name.family}, ${name.given}`].includes(authors[at] ?? ""),
    ) &&
    JSON.stringify(author) === JSON.stringify(namesOf(authors)) &&
    !author.some(({ literal }) => literal?.includes(" "));
  const csl = { ...recordInFields(fields, year), ...(!isPlain && { author }) };
  return {
    authors: isPlain ? authors : author.map(writtenName),
    ...(Object.keys(csl).length > 0 && { csl }),
  };
}
