import { fileURLToPath } from "node:url";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { type Machine, THIS_MACHINE } from "../../../base/core/machine.ts";
import { packagePath } from "../../../base/core/package-files.ts";
import { UNREADABLE } from "../../../base/core/unreadable.ts";
import { type Allowance, ConfinedProgram } from "../../../base/external/confined.ts";
import { type Extraction, failed, flagged, inWords, unreadable } from "./extraction.ts";
import { isParsed, readSource } from "./formats.ts";
import type { Drawn, PageWanted } from "./pdf/page-picture.ts";
import { readScan, readScannedPages } from "./scan.ts";
import { sourceOf } from "./source.ts";

/** Set by the build: where the reader is, from the file that this code is bundled into. */
declare const CARREL_READER: string | undefined;

export interface ReadingOptions extends Partial<Allowance> {
  /** Its PATH is searched for ocrmypdf. */
  machine?: Machine;
  ocrTimeMs?: number;
}

/** What one file may take. */
const READING_LIMITS = { timeMs: 3 * 60_000, memoryBytes: 2 * 1024 ** 3, ocrTimeMs: 20 * 60_000 };
const DRAWING_MS = 60_000;

/** A note up to this size can do no harm, and is read without the cost of another process. */
const SMALL_BYTES = 64 * 1024;
const SPLIT = "Split it into parts and add those.";

const reader = new ConfinedProgram<{ name: string; bytes: Buffer } | PageWanted, Extraction | Drawn>(() =>
  typeof CARREL_READER === "string"
    ? fileURLToPath(new URL(CARREL_READER, import.meta.url))
    : packagePath("scripts/reader-from-source.js"),
);

/** The text of a file and what it says about itself, or why it cannot be read. Never throws or alters `bytes`. */
export async function extract(
  name: string,
  bytes: Buffer,
  options: ReadingOptions = {},
): Promise<Extraction> {
  if (bytes.length === 0) {
    return unreadable("empty", "The file is empty.", "Save or download it again, then add the new copy.");
  }
  if (bytes.length > LIMITS.fileBytes) {
    const happened = `The file is ${inMib(bytes.length)}, and the limit is ${inMib(LIMITS.fileBytes)}.`;
    return unreadable("over-limit", happened, SPLIT);
  }
  const { machine = THIS_MACHINE, ocrTimeMs, ...allowance } = { ...READING_LIMITS, ...options };
  try {
    const source = sourceOf(name, bytes);
    if (bytes.length <= SMALL_BYTES && !isParsed(source)) return withGlyphFlag(await readSource(source));
    const read = (content: Buffer): Promise<Extraction> =>
      readConfined(name, content, allowance).then(withGlyphFlag);
    const extraction = await read(bytes);
    if (extraction.readable)
      return await readScannedPages(bytes, extraction, { read, machine, timeMs: ocrTimeMs });
    const isScan = extraction.flag === "no-text" && source.head.includes("%PDF-");
    return isScan ? await readScan(bytes, extraction, { read, machine, timeMs: ocrTimeMs }) : extraction;
  } catch (error) {
    return failed(error);
  }
}

/** One page of a PDF as a picture, or why it cannot be drawn. A model is waiting, so it has less time than a whole file. */
export async function drawPage(wanted: PageWanted): Promise<Drawn> {
  const outcome = await reader.ask<Drawn>(wanted, { ...READING_LIMITS, timeMs: DRAWING_MS });
  if ("reply" in outcome) return outcome.reply;
  const { stopped } = outcome;
  return { problem: stopped === "crash" ? "the reader stopped unexpectedly" : `it took too much ${stopped}` };
}

function withGlyphFlag(extraction: Extraction): Extraction {
  const isMarked = extraction.readable && extraction.markdown.includes(UNREADABLE);
  return isMarked && !extraction.flags?.includes("unreadable-glyphs")
    ? flagged(extraction, "unreadable-glyphs")
    : extraction;
}

async function readConfined(name: string, bytes: Buffer, allowance: Allowance): Promise<Extraction> {
  const outcome = await reader.ask<Extraction>({ name, bytes }, allowance);
  if ("reply" in outcome) return outcome.reply;
  if (outcome.stopped === "crash") return failed(new Error("the reader stopped unexpectedly"));
  const limit =
    outcome.stopped === "time" ? inWords(allowance.timeMs) : `${inMib(allowance.memoryBytes)} of memory`;
  return unreadable("over-limit", `Reading the file took more than the limit of ${limit}.`, SPLIT);
}
