import { withoutReadersNotes } from "../../../base/core/readers-notes.ts";
import type { Extracted } from "./extraction.ts";
import { isReferencesHeading } from "./sections.ts";

const NOTE_OPENING_PARAGRAPHS = 4;
const BOOK_PAGES = 40;
const BOOK_OPENING_PAGES = 6;
const COVER_CHARS = 2200;
const TITLE_PAGE_CHARS = 700;
/** In a ragged column, the end of a DOI can look like a paragraph of its own. */
const DOI_END = /(10\.\d{4,9}\/(?:\S*[/._-])?)\n{2,}(?=[a-z\d][\w.()/-]*$)/gm;
const PAGE_MARK = /^<!-- page \d+ -->$/m;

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

/** An EPUB, or a long work that opens with a title page. */
export function isBookLike({ markdown, pages, mediaType }: Extracted): boolean {
  if (pages === null) return mediaType === "application/epub+zip";
  return pages >= BOOK_PAGES && (markdown.split(PAGE_MARK, 2)[1] ?? "").length < TITLE_PAGE_CHARS;
}

export function frontPagesOf(extracted: Extracted): FrontPages {
  const { markdown, pages, imprint } = extracted;
  const isBook = isBookLike(extracted);
  if (pages === null) {
    const limit = isBook ? undefined : NOTE_OPENING_PARAGRAPHS;
    const opening = beforeReferences(paragraphsIn(markdown.slice(0, 4000)).slice(0, limit));
    return { paragraphs: opening.flatMap((text) => text.split("\n")), margins: [], all: [], isBook };
  }
  const texts = markdown.split(PAGE_MARK).slice(1).map(withoutReadersNotes);
  const [first = ""] = texts;
  const isSparse = first.length < TITLE_PAGE_CHARS;
  const isCovered = first.length < COVER_CHARS && !/^(?:## )?(?:abstract|\d?\.? ?introduction)/im.test(first);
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
    .replace(DOI_END, (_, head: string) => (head.endsWith(".") ? `${head} ` : head))
    .split(/\n{2,}/)
    .flatMap((paragraph) => paragraph.trim() || []);
}

function beforeReferences(paragraphs: string[]): string[] {
  const end = paragraphs.findIndex(
    (text, at) =>
      isReferencesHeading(text.replace(/^#+ /, "")) && !/^Linked references/.test(paragraphs[at + 1] ?? ""),
  );
  return end < 0 ? paragraphs : paragraphs.slice(0, end);
}
