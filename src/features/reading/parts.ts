import { onBoundary, type Span } from "../../base/core/span.ts";
import type { Page } from "./outline.ts";

const PART_BYTES = 16_000;

/** A text in parts that are quick to show: runs of whole pages if it has pages, and otherwise of paragraphs. */
export function partsOf(bytes: Buffer, body: Span, pages: Page[]): Span[] {
  const parts: Span[] = [];
  let start = body.start;
  do {
    const least = start + PART_BYTES;
    const end =
      pages.length > 0
        ? (pages.find((page) => page.start >= least)?.start ?? body.end)
        : breakAfter(bytes, least);
    parts.push({ start, end });
    start = end;
  } while (start < body.end);
  return parts;
}

function breakAfter(bytes: Buffer, offset: number): number {
  if (offset + PART_BYTES / 4 >= bytes.length) return bytes.length;
  const ahead = bytes.subarray(offset, offset + PART_BYTES);
  const found = ["\n\n", "\n", " "].map((gap) => ahead.indexOf(gap)).find((at) => at >= 0);
  let end = offset + (found ?? 0);
  while (!onBoundary(bytes, end)) end++;
  return end;
}
