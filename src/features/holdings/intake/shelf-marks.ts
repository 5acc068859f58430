import { extname } from "node:path";
import { describePrintedPages } from "../../../base/core/printed-pages.ts";
import { hashShards } from "../../../base/core/shards.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { surname } from "../../../kernel/library/citation.ts";
import type { Extracted } from "../extract/extraction.ts";
import type { Identity, Species } from "../identify/titles.ts";
import type { Master } from "./master.ts";

const WORDS_CHARACTERS = 48;
const TITLE_WORDS = 6;

/** Each species has a Dewey division, by form and not by subject, and is named as people look for it. */
export const SHELVES: Record<Species, { dewey: string; name: ("author" | "year" | "title")[] }> = {
  book: { dewey: "000", name: ["author", "title", "year"] },
  paper: { dewey: "050", name: ["author", "year", "title"] },
  preprint: { dewey: "050", name: ["author", "year", "title"] },
  report: { dewey: "060", name: ["year", "title"] },
  note: { dewey: "090", name: [] },
  regulation: { dewey: "340", name: ["title", "year"] },
  standard: { dewey: "600", name: ["title", "year"] },
};

/** An identity, or one whose title a person has given. */
export type Described = Omit<Identity, "describedBy"> & { describedBy: string };

export function masterPath(master: Master, identity: Described): string {
  return `store/masters/${shelfMark(master, identity)}${extensionOf(master)}`;
}

export function accessPath(master: Master, identity: Described): string {
  return `store/access/${shelfMark(master, identity)}.md`;
}

export function quarantinePath(master: Master): string {
  return `store/quarantine/${stem(master, [])}${extensionOf(master)}`;
}

/** Provenance only, since an access copy's bytes never change. What can be corrected is in the manifest. */
export function frontMatter(
  { sha256 }: Master,
  { extractor, ocr, pages, printedPages = [] }: Extracted,
  species: Species,
  replaces?: string,
): string {
  const printed = describePrintedPages(printedPages);
  const lines = [
    `master: "${sha256}"`,
    `extractor: ${extractor}`,
    replaces && `replaces: "${replaces}"`,
    `ocr: ${ocr !== undefined}`,
    ocr !== undefined && `ocr-by: ${JSON.stringify(ocr)}`,
    `species: ${species}`,
    species !== "note" && pages !== null && `pages: ${pages}`,
    printed !== "" && `printed-pages: "${printed}"`,
  ];
  return `---\n${lines.filter(Boolean).join("\n")}\n---\n\n`;
}

function shelfMark(master: Master, { species, title, authors, year, describedBy }: Described): string {
  const { dewey, name } = SHELVES[species];
  const parts = {
    author: asciiWords(surname(authors[0] ?? "")),
    year: year === null ? [] : [String(year)],
    title: asciiWords(title ?? "").slice(0, TITLE_WORDS),
  };
  // A path cannot be corrected, so a model's guess stays out of it.
  const described = describedBy !== "model" && parts.title.length > 0;
  return `${dewey}-${species}s/${stem(master, described ? name.flatMap((part) => parts[part]) : [])}`;
}

/** A name that every file system takes. Without `words`, those of the name that it came under. */
function stem(master: Master, words: string[]): string {
  const { name, sha256 } = master;
  const chosen =
    words.length > 0 ? words : asciiWords(name.slice(0, name.length - extensionOf(master).length));
  const short = chosen.join("-").slice(0, WORDS_CHARACTERS).replace(/-$/, "");
  return `${hashShards(sha256, 1)}/${[short, sha256.slice(0, 12)].filter(Boolean).join("-")}`;
}

function asciiWords(text: string): string[] {
  return hyphenated(text).match(/[a-z0-9]+/g) ?? [];
}

function extensionOf({ name }: Master): string {
  return /^\.[a-z0-9]{1,8}$/i.test(extname(name)) ? extname(name).toLowerCase() : "";
}
