import { CarrelError } from "../../../base/core/errors.ts";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { onBoundary, type Span } from "../../../base/core/span.ts";
import { wholePointer } from "../../../features/search/look-up.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../../kernel/library/approved-main.ts";
import { type Reference, referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

const AROUND_BYTES = 1200;
const PAGE_BYTES = 40_000;

/** A stretch of a source or a turn. `marked` is what was pointed at, and is empty when she is just reading on. */
export interface Passage {
  reference: Reference;
  source: Source | null;
  /** The whole text, within which the spans lie. */
  bytes: Buffer;
  shown: Span;
  marked: Span;
  /** Pointers to the start of the text, and to where this stretch ends, if there is more either way. */
  beginning: string | null;
  onward: string | null;
}

export function passageAt(view: LibraryView, written: string): Passage {
  const pointer = wholePointer(view, written);
  const { kind, id, span } = parsePointer(pointer);
  const bytes = bytesFor("person", view, pointer) && bytesFor("person", view, pointerTo(kind, id));
  if (!bytes)
    throw new CarrelError("not-found", "The library cannot show that passage.", "It may have been withheld.");
  const top = kind === "doc" ? bytes.indexOf("\n---\n") + "\n---\n".length : 0;
  const marked = span ?? { start: top, end: top };
  const shown: Span =
    marked.start === marked.end
      ? { start: Math.max(top, marked.start), end: paragraphAfter(bytes, marked.end + PAGE_BYTES) }
      : {
          start: Math.max(top, paragraphBefore(bytes, marked.start - AROUND_BYTES)),
          end: paragraphAfter(bytes, marked.end + AROUND_BYTES),
        };
  if (marked.end > bytes.length || !onBoundary(bytes, marked.start) || !onBoundary(bytes, marked.end))
    throw new CarrelError("not-found", "That passage is not in the text.", "Follow the citation again.");
  return {
    reference: referenceTo(view, pointer),
    source: kind === "doc" ? view.main.held(id) : null,
    bytes,
    shown,
    marked,
    beginning: shown.start > top ? pointerTo(kind, id) : null,
    onward: shown.end < bytes.length - 1 ? pointerTo(kind, id, { start: shown.end, end: shown.end }) : null,
  };
}

function paragraphBefore(bytes: Buffer, offset: number): number {
  const found = offset > 0 ? bytes.lastIndexOf("\n\n", offset) : 0;
  return offset - found > AROUND_BYTES ? boundaryAt(bytes, offset) : Math.max(0, found);
}

function paragraphAfter(bytes: Buffer, offset: number): number {
  const found = bytes.indexOf("\n\n", offset);
  const end = found < 0 ? bytes.length : found;
  return end - offset > AROUND_BYTES ? boundaryAt(bytes, offset) : end;
}

function boundaryAt(bytes: Buffer, offset: number): number {
  return onBoundary(bytes, offset) ? offset : boundaryAt(bytes, offset - 1);
}
