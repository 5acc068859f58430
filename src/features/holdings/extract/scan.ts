import type { Machine } from "../../../base/core/machine.ts";
import { recognise } from "../../../base/external/ocrmypdf.ts";
import { type Extraction, flagged, inWords, type Unreadable, unreadable } from "./extraction.ts";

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
      if (copy.readable) return flagged({ ...copy, ocr: result.program }, "ocr");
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
