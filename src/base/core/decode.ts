import { isUtf8 } from "node:buffer";
import chardet from "chardet";
import iconv from "iconv-lite";
import { UNREADABLE } from "./unreadable.ts";

export interface Decoded {
  text: string;
  /** In lower case, such as `utf-8`, `utf-16le` or `gb18030`. */
  encoding: string;
}

/** Reads a text file, whichever way it was saved. Drops a BOM and leaves line ends alone. Null if binary. */
export function decodeText(bytes: Buffer): Decoded | null {
  // Valid UTF-8 is not left to a guess: chardet takes English with one accent for Latin-1.
  const encoding =
    isUtf8(bytes) || isDamagedUtf8(bytes) ? "utf-8" : (chardet.detect(bytes)?.toLowerCase() ?? "");
  // chardet takes any few bytes with zeros among them for UTF-32, which no editor writes.
  if (!iconv.encodingExists(encoding) || encoding.startsWith("utf-32")) return null;
  const text = iconv.decode(bytes, encoding);
  return isText(text) ? { text, encoding } : null;
}

/** Another encoding seldom spells a character of UTF-8 by chance. Read as UTF-8, only the damaged bytes are lost, and each shows. */
function isDamagedUtf8(bytes: Buffer): boolean {
  let [sound, damaged] = [0, 0];
  for (const character of bytes.toString()) {
    if (character === UNREADABLE) damaged++;
    else if (character > "\u007f") sound++;
  }
  return sound >= 2 * damaged;
}

/** Text may have a stray control character. Tabs, line ends, form feeds and terminal escapes do not count. */
function isText(text: string): boolean {
  const start = text.slice(0, 65_536);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted.
  const controls = start.match(/[\0-\x08\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controls <= Math.max(Math.min(1, start.length / 8), start.length / 100);
}
