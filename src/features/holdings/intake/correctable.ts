import type { CslDate, CslName, CslRecord } from "../../../base/citations/csl.ts";
import { dateIn, writtenDate } from "../../../base/citations/dates.ts";
import { nameOf, splitNames, writtenName } from "../../../base/citations/names.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import { safeKey } from "../../../kernel/library/citation-keys.ts";
import { recordOf } from "../../../kernel/library/description.ts";
import type { ManifestRows, Work } from "../../../kernel/library/manifest.ts";
import { identifiersInFields } from "../extract/identifiers.ts";

/** The fields that `/correct` reaches, and how a value for each is read. */

const IDENTIFIERS = { doi: "DOI", arxiv: "arXiv id", isbn: "ISBN", ssrn: "SSRN id" };
/** Her words for fields that CSL calls otherwise. The first for each is the one that is shown. */
const WORDS: Record<string, string> = {
  authors: "author",
  editors: "editor",
  translators: "translator",
  date: "issued",
  journal: "container-title",
  container: "container-title",
  booktitle: "container-title",
  pages: "page",
  place: "publisher-place",
  series: "collection-title",
  keywords: "keyword",
};
const list = (words: string): string[] => words.split(/\s+/);
export const NAMES =
  list(`author chair collection-editor compiler composer container-author contributor curator director
editor editorial-director executive-producer guest host illustrator interviewer narrator organizer original-author
performer producer recipient reviewed-author script-writer series-creator translator`);
const DATES = list("issued accessed available-date event-date original-date submitted");
const ONE_WORD = list(`year key type volume issue page edition number language URL ISSN PMID PMCID version
chapter-number collection-number number-of-pages number-of-volumes part-number printing-number supplement-number`);
const PHRASES =
  list(`title abstract annote archive archive_collection archive_location archive-place authority
call-number collection-title container-title container-title-short dimensions division event-place event-title genre
jurisdiction keyword medium note original-publisher original-publisher-place original-title part-title publisher
publisher-place references reviewed-genre reviewed-title scale section source status title-short volume-title`);
export const TYPES =
  list(`article article-journal article-magazine article-newspaper bill book broadcast chapter classic
collection dataset document entry entry-dictionary entry-encyclopedia event figure graphic hearing interview legal_case
legislation manuscript map motion_picture musical_score pamphlet paper-conference patent performance periodical
personal_communication post post-weblog regulation report review review-book software song speech standard thesis
treaty webpage`);
const TYPE_WORDS: Record<string, string> = { paper: "article-journal", preprint: "article" };

export const USUAL_FIELDS =
  list(`title authors editors year date type journal volume issue pages publisher place
language abstract url key doi arxiv isbn ssrn`);

export type Change = Pick<ManifestRows["corrections"], "fields" | "csl" | "cleared">;

/** The field that a word names. Any that this work's record has will do, such as one from her own catalogue. */
export function fieldCalled(word: string, csl: CslRecord = {}): string | null {
  if (Object.hasOwn(WORDS, word)) return WORDS[word] ?? null;
  const own = Object.keys(csl).filter((field) => field !== "custom");
  const known = [...Object.keys(IDENTIFIERS), ...NAMES, ...DATES, ...ONE_WORD, ...PHRASES, ...own];
  const isIt = (field: string): boolean => field.toLowerCase() === word;
  const custom = Object.keys(csl.custom ?? {}).find(isIt);
  return known.find(isIt) ?? (custom ? `custom.${custom}` : null);
}

export function labelOf(field: string): string {
  const word = Object.keys(WORDS).find((one) => WORDS[one] === field);
  return IDENTIFIERS[field as keyof typeof IDENTIFIERS] ?? word ?? field.replace(/^custom\./, "");
}

export function isOneWord(field: string): boolean {
  return field in IDENTIFIERS || ONE_WORD.includes(field) || DATES.includes(field);
}

/** `none` clears any field but the title. */
export function changeOf(field: string, written: string): Change {
  if (field === "title") return { fields: { title: written, describedBy: "person" } };
  const isNone = written.toLowerCase() === "none";
  const valid = <Value>(value: Value | null | false | undefined, remedy = "Check it for a slip"): Value => {
    if (value) return value;
    const happened = `${code(written)} is not a valid ${labelOf(field)}.`;
    throw new CarrelError("bad-input", happened, `${remedy}, or write \`none\` to remove it.`);
  };
  if (field in IDENTIFIERS) {
    // Read by the rules for a note's front matter, so that it is stored in the same form.
    const found = identifiersInFields({ [field]: written })[field as keyof typeof IDENTIFIERS];
    return { fields: { [field]: isNone ? null : valid(field === "doi" ? found?.toLowerCase() : found) } };
  }
  if (field === "year")
    return { fields: { year: isNone ? null : valid(Number(/^\d{1,4}$/.exec(written)?.[0])) } };
  if (field === "key") {
    const remedy = "Use letters, digits and `_`, with single `-`, `:` or `.` between them";
    return { fields: { key: isNone ? "" : valid(safeKey(written) === written && written, remedy) } };
  }
  if (isNone) return { fields: {}, cleared: [field] };
  const setting = (value: unknown): Change => ({ fields: {}, csl: { [field]: value } });
  if (field.startsWith("custom.")) return { fields: {}, csl: { custom: { [labelOf(field)]: written } } };
  if (NAMES.includes(field)) {
    const names = written.includes(";")
      ? written.split(";").filter((one) => one.trim())
      : splitNames(written);
    return setting(valid(names.length > 0 && names.map(nameOf)));
  }
  if (DATES.includes(field))
    return setting(valid(dateIn(written), "Write it as 2019, 2019-03 or 2019-03-05"));
  if (field === "URL") return setting(valid(/^(?:https?|ftp):\/\/\S+$/i.test(written) && written));
  if (field !== "type") return setting(written);
  const type = TYPES.find((one) => one === (TYPE_WORDS[written.toLowerCase()] ?? written.toLowerCase()));
  return setting(valid(type, `Choose ${series([...Object.keys(TYPE_WORDS), ...TYPES], "or")}`));
}

/** A field's value as plain text, which is empty when it has none. */
export function shownValue(work: Work, field: string): string {
  if (field in IDENTIFIERS || field === "year" || field === "key")
    return String(work[field as keyof Work] ?? "");
  const record = recordOf(work);
  const custom = (record.custom ?? {}) as Record<string, unknown>;
  const value = field.startsWith("custom.") ? custom[labelOf(field)] : record[field];
  if (value && NAMES.includes(field) && Array.isArray(value))
    return (value as CslName[]).map(writtenName).join("; ");
  if (value && DATES.includes(field)) return writtenDate(value as CslDate);
  return value && typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}
