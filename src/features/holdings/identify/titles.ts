import { parse } from "node:path";
import { plainText } from "../../../base/core/plain-text.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { Extracted } from "../extract/extraction.ts";
import type { Identifiers } from "../extract/identifiers.ts";

const FIRST_LINE_CHARS = 80;
const PLACEHOLDER = /^(?:untitled(?: document)?|no title|unknown|(?:microsoft word - )?document ?\d*)$/i;

/** A title that says something, or null. */
export function usable(title: string | null): string | null {
  return title && /[\p{L}\p{N}]/u.test(title) && !PLACEHOLDER.test(title) ? title : null;
}

/** For a note with no heading: its first line or, when that is not prose, its name. */
export function makeshiftTitle(name: string, { markdown }: Extracted): string {
  const first = markdown.trimStart().slice(0, 1000).split("\n", 1)[0] ?? "";
  const line = plainText(first.replace(/^(?:[-*+>#]+ +(?:\[[ x]\] )?)+/, ""));
  if (!/^["“‘'(¿¡]?[\p{L}\p{N}]/u.test(line) || !/\p{L}/u.test(line) || /^\S+:\/\/|^```/.test(first))
    return (
      parse(name)
        .name.replace(/[_\s]+/g, " ")
        .trim() || name
    );
  const characters = [...line];
  if (characters.length <= FIRST_LINE_CHARS) return line.replace(/[.,;:]$/, "");
  const opening = characters.slice(0, FIRST_LINE_CHARS).join("");
  return `${opening.replace(/[,;:]? \S{0,20}$/, "")}…`;
}

export const SPECIES = ["paper", "preprint", "book", "standard", "regulation", "report", "note"] as const;
export type Species = (typeof SPECIES)[number];

export interface Identity extends Identifiers {
  title: string | null;
  authors: string[];
  year: number | null;
  species: Species;
  /** `title`: it has a usable title and no identifier. Null: nothing identified it, so it belongs in quarantine. */
  identifiedBy: "name" | "text" | "metadata" | "calibre" | "model" | "title" | null;
  /** Where title, authors and year came from. A model's are only a suggestion. */
  describedBy: "file" | "crossref" | "arxiv" | "calibre" | "model";
  /** What is known of it besides. */
  csl?: Work["csl"];
  /** Set on a reading note. */
  about?: Work["about"];
  /** Such as `retracted`, `suggested` or `look-up-failed`. */
  flags: string[];
}
