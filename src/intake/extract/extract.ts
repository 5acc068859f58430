import { type Decoded, decodeText } from "../../core/decode.ts";
import { messageOf } from "../../core/errors.ts";
import { inMib, LIMITS } from "../../core/limits.ts";
import { type Extraction, unreadable } from "./extraction.ts";
import { type Format, type Source, sourceOf } from "./format.ts";
import { readNote } from "./note.ts";
import { REFUSED_BY_CONTENT, REFUSED_BY_NAME } from "./refused.ts";

const pdf: Format = {
  // Readers allow some bytes before the header. A note that merely mentions it has no objects after it.
  claims: ({ head }) => head.startsWith("%PDF-") || /%PDF-\d\.\d\s[\s\S]*\d+ 0 obj/.test(head),
  read: async ({ bytes }) => (await import("./pdf/pdf.ts")).readPdf(bytes),
};

/** The first to claim a file reads it: what the bytes are outranks what the name says. */
const FORMATS: Format[] = [pdf, ...REFUSED_BY_CONTENT, ...REFUSED_BY_NAME];

/** The text of a file and what it says about itself, or why it cannot be read. Never throws or alters `bytes`. */
export async function extract(name: string, bytes: Buffer): Promise<Extraction> {
  if (bytes.length === 0) {
    return unreadable("empty", "The file is empty.", "Save or download it again, then add the new copy.");
  }
  if (bytes.length > LIMITS.fileBytes) {
    return unreadable(
      "over-limit",
      `The file is ${inMib(bytes.length)}, and the limit is ${inMib(LIMITS.fileBytes)}.`,
      "Split it into parts and add those.",
    );
  }
  try {
    const source = sourceOf(name, bytes);
    const format = FORMATS.find((candidate) => candidate.claims(source));
    return format ? await format.read(source) : asNote(source, decodeText(bytes));
  } catch (error) {
    return unreadable(
      "unreadable",
      `The file could not be read (${messageOf(error).replace(/\s+/g, " ").slice(0, 200)}).`,
      "Check that it opens in another program, save a fresh copy from there, and add that.",
    );
  }
}

function asNote(source: Source, decoded: Decoded | null): Extraction {
  if (decoded) return readNote(source.extension, decoded);
  return unreadable(
    "unsupported",
    "The file holds binary data, not text or a PDF.",
    "Export it as PDF, Markdown or plain text from the program that made it, and add that.",
  );
}
