import type { CslName } from "../../../base/citations/csl.ts";
import { messageOf } from "../../../base/core/errors.ts";

/** What a source says about itself. Anything that it does not plainly say is null or empty. */
export interface Description {
  title: string | null;
  authors: string[];
  /** The same authors, where the source marks the parts of their names. */
  names?: CslName[];
  year: number | null;
  /** A note's own front matter, or a document's metadata. It goes to the manifest, so that the access copy has one block only. */
  fields: Record<string, unknown>;
}

export interface Extracted extends Description {
  readable: true;
  mediaType: string;
  /** The named, versioned procedure that made `markdown`, such as `pdf/v1`. */
  extractor: string;
  /**
   * The text, with LF line ends and no front matter. Paragraphs are parted by a blank line.
   * Each page of a paged source begins with a line `<!-- page 3 -->`, counting from 1.
   */
  markdown: string;
  pages: number | null;
  /** The number that each page bears, such as `419` or `xii`. Empty where none is known. */
  printedPages?: string[];
  /** The pages, counted from 1, that are pictures whose words have not been recognised. */
  unreadPages?: number[];
  /** The character set that a text file was read in. */
  encoding: string | null;
  /** The program that read it from images, such as `ocrmypdf 14.0.1`. */
  ocr?: string;
  /** Such as `ocr` or `misnamed`. */
  flags?: string[];
  /** Evidence for `identifiersOf` that is no part of the text. It is not meant to be stored. */
  imprint?: Imprint;
}

export interface Imprint {
  /** Where the links on a PDF's first two pages lead. */
  links?: string[];
  /** For each page, its running heads, feet and margin stamps. */
  margins: string[][];
  /** The values of those metadata fields that may hold an identifier. */
  metadata: string[];
}

export type Obstacle =
  | "empty"
  | "encrypted"
  | "no-text"
  | "truncated"
  | "unsupported"
  | "over-limit"
  | "unreadable"
  | "paywall"
  | "misnamed";

export interface Unreadable {
  readable: false;
  flag: Obstacle;
  /** Any that it has besides, such as `misnamed`. */
  flags?: string[];
  /** What is wrong and what to do, for people. */
  reason: string;
  /** What was read all the same, for when a person overrules the flag. */
  overruled?: Extracted;
}

export type Extraction = Extracted | Unreadable;

export function unreadable(flag: Obstacle, happened: string, remedy: string): Unreadable {
  return { readable: false, flag, reason: `${happened} ${remedy}` };
}

/** Ends a reading from deep inside a reader. */
export class Refusal extends Error {
  readonly unreadable: Unreadable;

  constructor(flag: Obstacle, happened: string, remedy: string) {
    super(happened);
    this.unreadable = unreadable(flag, happened, remedy);
  }
}

export const SAVE_AFRESH =
  "Check that it opens in another program, save a fresh copy from there, and add that.";
export const ADD_AS_PDF = "Save or print it as PDF, and add that.";

export function failed(error: unknown): Unreadable {
  if (error instanceof Refusal) return error.unreadable;
  if (error instanceof RangeError && error.message.includes("call stack"))
    return unreadable("over-limit", "Its parts lie inside one another too deeply to be read.", ADD_AS_PDF);
  return unreadable(
    "unreadable",
    `The file could not be read (${messageOf(error).replace(/\s+/g, " ").slice(0, 200)}).`,
    SAVE_AFRESH,
  );
}

export function flagged(extraction: Extraction, flag: string): Extraction {
  return { ...extraction, flags: [...(extraction.flags ?? []), flag] };
}

/** A time limit, as a reason states it. */
export function inWords(ms: number): string {
  return ms >= 120_000 ? `${Math.round(ms / 60_000)} minutes` : `${ms / 1000} seconds`;
}
