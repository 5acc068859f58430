import { isUtf8 } from "node:buffer";

export interface Decoded {
  text: string;
  /** `utf-8`, `utf-16le`, `utf-16be`, `utf-32le`, `utf-32be` or `windows-1252`. */
  encoding: string;
}

/** Bytes 0x80 to 0x9F. Node 20's TextDecoder reads them as Latin-1 control characters. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
const SAMPLE_UNITS = 65_536;

/** Reads a text file, whichever way it was saved. Drops a BOM and leaves line ends alone. Null if binary. */
export function decodeText(bytes: Buffer): Decoded | null {
  const decoded = byMark(bytes) ?? unmarkedUtf16(bytes) ?? eightBit(bytes);
  return isText(decoded.text) ? decoded : null;
}

function byMark(bytes: Buffer): Decoded | null {
  const mark = bytes.toString("hex", 0, 4);
  if (mark === "fffe0000") return utf32(bytes.subarray(4), "utf-32le");
  if (mark === "0000feff") return utf32(bytes.subarray(4), "utf-32be");
  if (mark.startsWith("fffe")) return utf16(bytes.subarray(2), "utf-16le");
  if (mark.startsWith("feff")) return utf16(bytes.subarray(2), "utf-16be");
  if (mark.startsWith("efbbbf")) return eightBit(bytes.subarray(3));
  return null;
}

function utf16(bytes: Buffer, encoding: "utf-16le" | "utf-16be"): Decoded {
  const whole = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  const text = (encoding === "utf-16be" ? whole.swap16() : whole).toString("utf16le");
  return { text: text.replace(/\p{Cs}/gu, "\ufffd"), encoding };
}

function utf32(bytes: Buffer, encoding: "utf-32le" | "utf-32be"): Decoded {
  let text = "";
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = encoding === "utf-32le" ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
    text += point > 0x10ffff || (point >= 0xd800 && point < 0xe000) ? "\ufffd" : String.fromCodePoint(point);
  }
  return { text, encoding };
}

/** In any script, spaces and line ends put zero bytes on one side of each pair. Eight-bit text has none. */
function unmarkedUtf16(bytes: Buffer): Decoded | null {
  const sample = bytes.subarray(0, SAMPLE_UNITS);
  if (bytes.length % 2 === 1 || !sample.some(isControl)) return null;
  const [little, big] = [utf16(sample, "utf-16le"), utf16(sample, "utf-16be")].map(({ text }) => ({
    plain: count(text, /[\t\n\r -~、。，]/g),
    strange: count(text, /[\p{Co}\p{Cn}\ufffd]/gu),
  }));
  if (!little || !big) return null;
  const [best, encoding] =
    little.plain >= big.plain ? [little, "utf-16le" as const] : [big, "utf-16be" as const];
  const units = sample.length / 2;
  // A stray control byte in eight-bit text gives one plain character at most.
  const isPlausible =
    best.plain >= Math.max(Math.min(2, units), units / 200) && best.strange <= units / 100 + 0.5;
  return isPlausible ? utf16(bytes, encoding) : null;
}

function eightBit(bytes: Buffer): Decoded {
  const text = bytes.toString("utf8");
  const broken = count(text, /\ufffd/g);
  // One damaged character must not turn all the sound ones into mojibake.
  if (broken === 0 || isUtf8(bytes) || count(text, /[^\p{ASCII}\ufffd]/gu) > 2 * broken) {
    return { text, encoding: "utf-8" };
  }
  const mapped = bytes
    .toString("latin1")
    .replace(/[\u0080-\u009f]/g, (c) => WINDOWS_1252.charAt(c.charCodeAt(0) - 0x80));
  return { text: mapped, encoding: "windows-1252" };
}

/** Tabs, line ends, form feeds and terminal escapes are at home in text. */
function isControl(code: number): boolean {
  return code < 0x20 && !(code >= 0x09 && code <= 0x0d) && code !== 0x1b;
}

function isText(text: string): boolean {
  const length = Math.min(text.length, SAMPLE_UNITS);
  let odd = 0;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (isControl(code)) odd += code === 0 ? 2 : 1;
  }
  return odd <= Math.max(Math.min(2, length / 8), length / 100);
}

function count(text: string, pattern: RegExp): number {
  let found = 0;
  while (pattern.test(text)) found++;
  return found;
}
