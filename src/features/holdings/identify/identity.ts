import type { Identifiers } from "../extract/identifiers.ts";

export const SPECIES = ["paper", "preprint", "book", "standard", "regulation", "report", "note"] as const;
export type Species = (typeof SPECIES)[number];

/** The rung of the ladder that identified a file. `title` is a readable file with a usable title and no identifier. */
export type Rung = "name" | "text" | "metadata" | "calibre" | "model" | "title";

export interface Identity extends Identifiers {
  title: string | null;
  authors: string[];
  year: number | null;
  species: Species;
  /** Null when nothing identified it, so that it belongs in quarantine. */
  identifiedBy: Rung | null;
  /** Where title, authors and year came from. A model's are only a suggestion. */
  describedBy: "file" | "crossref" | "arxiv" | "calibre" | "model";
  /** Such as `retracted`, `suggested` or `look-up-failed`. */
  flags: string[];
}
