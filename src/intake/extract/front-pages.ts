import type { Extracted } from "./extraction.ts";
import { isReferencesHeading } from "./sections.ts";

const NOTE_OPENING_PARAGRAPHS = 4;
const BOOK_PAGES = 40;
const BOOK_OPENING_PAGES = 6;
const COVER_CHARS = 2200;

/** The places where a work states its own identifiers. */
export interface FrontPages {
  /** The paragraphs of the title page, with a cover sheet or a book's imprint page, short of any references. */
  paragraphs: string[];
  /** The running heads, feet and stamps of the opening pages. */
  margins: string[];
  /** Every paragraph of the work. */
  all: string[];
  isBook: boolean;
}

export function frontPagesOf({ markdown, pages, imprint }: Extracted): FrontPages {
  if (pages === null) {
    const opening = paragraphsIn(markdown.slice(0, 4000)).slice(0, NOTE_OPENING_PARAGRAPHS);
    return {
      paragraphs: beforeReferences(opening).flatMap((text) => text.split("\n")),
      margins: [],
      all: [],
      isBook: false,
    };
  }
  const texts = markdown.split(/^<!-- page \d+ -->$/m).slice(1);
  const isSparse = (texts[0] ?? "").length < 700;
  const isBook = pages >= BOOK_PAGES && isSparse;
  const isCovered =
    (texts[0] ?? "").length < COVER_CHARS &&
    !/^(?:## )?(?:abstract|\d?\.? ?introduction)/im.test(texts[0] ?? "");
  const count = isBook ? BOOK_OPENING_PAGES : isSparse ? 4 : isCovered ? 2 : 1;
  return {
    paragraphs: beforeReferences(texts.slice(0, count).flatMap(paragraphsIn)),
    margins: (imprint?.margins ?? []).slice(0, count + 1).flat(),
    all: texts.flatMap(paragraphsIn),
    isBook,
  };
}

function paragraphsIn(text: string): string[] {
  return text
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.trim())
    .filter((paragraph) => paragraph !== "");
}

function beforeReferences(paragraphs: string[]): string[] {
  const end = paragraphs.findIndex(
    (text, at) =>
      isReferencesHeading(text.replace(/^#+ /, "")) && !/^Linked references/.test(paragraphs[at + 1] ?? ""),
  );
  return end < 0 ? paragraphs : paragraphs.slice(0, end);
}
