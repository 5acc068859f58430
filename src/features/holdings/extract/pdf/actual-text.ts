import { inflateSync } from "node:zlib";

const ACTUAL_TEXT = /\/Span\s*<<\s*\/ActualText\s*<FEFF([\dA-F]*)>/gi;
const MOST_STREAM_BYTES = 4 * 1024 ** 2;

/** What each of a page's spans stands for, given how many it has. Null if that cannot be told. */
export type ActualTexts = (spans: number) => string[] | null;

/**
 * LibreOffice may draw several signs with one glyph, and say beside each which is meant. PDF.js passes that over, so it
 * is looked up in the file, when first needed. A page's stream is known by its number of spans.
 */
export function actualTextsIn(bytes: Buffer): ActualTexts {
  let streams: string[][] | undefined;
  return (spans) => {
    streams ??= spansByStream(bytes);
    const [first, ...others] = streams.filter(({ length }) => length === spans);
    return first && others.every((other) => other.join() === first.join()) ? first : null;
  };
}

function spansByStream(bytes: Buffer): string[][] {
  const streams: string[][] = [];
  for (let end = bytes.indexOf("endstream"); end >= 0; end = bytes.indexOf("endstream", end + 1)) {
    const start = bytes.indexOf("\n", bytes.lastIndexOf("stream", end)) + 1;
    const spans = [...inflated(bytes.subarray(start, end)).matchAll(ACTUAL_TEXT)];
    streams.push(spans.map(([, hex = ""]) => (hex.match(/.{4}/g) ?? []).map(unitOf).join("")));
  }
  return streams;
}

function unitOf(hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}

function inflated(stream: Buffer): string {
  try {
    return inflateSync(stream, { maxOutputLength: MOST_STREAM_BYTES }).toString("latin1");
  } catch {
    return stream.toString("latin1", 0, MOST_STREAM_BYTES);
  }
}
