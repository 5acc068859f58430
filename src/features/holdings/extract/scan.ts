import type { Machine } from "../../../base/core/machine.ts";
import { recognise } from "../../../base/external/ocrmypdf.ts";
import {
  type Extracted,
  type Extraction,
  flagged,
  inWords,
  type Unreadable,
  unreadable,
} from "./extraction.ts";

interface ScanOptions {
  read(pdf: Buffer): Promise<Extraction>;
  machine: Machine;
  timeMs: number;
}

/** Reads a PDF that has no usable text through ocrmypdf. Where that is not installed, `unread` stands. */
export async function readScan(bytes: Buffer, unread: Unreadable, options: ScanOptions): Promise<Extraction> {
  const signal = AbortSignal.timeout(options.timeMs);
  const stillUnread = (happened: string, remedy: string): Unreadable => ({
    ...unread,
    ...unreadable("no-text", `The PDF has no text to read, and ${happened}`, remedy),
  });
  let isRefused = false;
  // The gentler way comes first, since an identifier on a cover sheet is surer as printed than as recognised.
  for (const mode of ["redo", "force"] as const) {
    const result = await recognise(bytes, mode, options.machine, signal);
    isRefused = "failure" in result;
    if ("pdf" in result) {
      const copy = await options.read(result.pdf);
      if (copy.readable) return withUnreadFlag(flagged({ ...copy, ocr: result.program }, "ocr"));
      if (copy.flag !== "no-text") return copy;
    } else if (result.failure === "absent") {
      return unread;
    } else if (result.failure === "time") {
      const happened = `OCR was stopped at the limit of ${inWords(options.timeMs)}.`;
      return stillUnread(happened, "Run ocrmypdf on it yourself, and add the result.");
    }
  }
  return isRefused
    ? stillUnread("OCR failed on it.", "Run ocrmypdf on it yourself to see why, or add another copy.")
    : stillUnread("OCR found no words in it.", "If its pages are not blank, add a clearer scan.");
}

/** Sends the scanned pages of a PDF that has text to ocrmypdf. Those that stay unread are named in a flag. */
export async function readScannedPages(
  bytes: Buffer,
  partial: Extracted,
  options: ScanOptions,
): Promise<Extraction> {
  const unread = partial.unreadPages ?? [];
  if (unread.length === 0) return partial;
  const signal = AbortSignal.timeout(options.timeMs);
  for (const mode of ["redo", "force"] as const) {
    const result = await recognise(bytes, mode, options.machine, signal, rangesOf(unread));
    if ("failure" in result) {
      if (result.failure === "refused") continue;
      break;
    }
    const copy = await options.read(result.pdf);
    if (copy.readable && (copy.unreadPages ?? []).length < unread.length)
      return withUnreadFlag(flagged({ ...copy, ocr: result.program }, "ocr"));
    break;
  }
  return withUnreadFlag(partial);
}

function withUnreadFlag(extraction: Extraction): Extraction {
  const unread = (extraction.readable && extraction.unreadPages) || [];
  return unread.length > 0 ? flagged(extraction, `unread-pages:${rangesOf(unread)}`) : extraction;
}

/** As `2-4,7`. */
function rangesOf(pages: number[]): string {
  const lasts = pages.filter((page, at) => pages[at + 1] !== page + 1);
  return pages
    .filter((page, at) => pages[at - 1] !== page - 1)
    .map((first, at) => (first === lasts[at] ? `${first}` : `${first}-${lasts[at]}`))
    .join(",");
}
