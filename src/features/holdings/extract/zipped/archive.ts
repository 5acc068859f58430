import { crc32 } from "node:zlib";
import { type UnzipFileFilter, unzipSync } from "fflate";
import { inMib } from "../../../../base/core/limits.ts";
import { Refusal, SAVE_AFRESH, type Unreadable, unreadable } from "../extraction.ts";

export type Parts = Map<string, Buffer>;

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const MAX_ENTRIES = 20_000;
/** What a large zip file has in place of a number. */
const KEPT_ELSEWHERE = 0xffffffff;
const MEDIA = /\.(?:png|jpe?g|gif|tiff?|bmp|webp|[ew]mf|[ot]tf|odttf|woff2?|mp[34]|m4a|bin|pdf|xlsx)$/i;

/**
 * The parts of a zip file that may hold text, in memory. The sizes that it declares are added up first, and no
 * part is given more room than it declared, so a zip bomb is never unpacked.
 */
export function unpack(bytes: Buffer, what: string): Parts | Unreadable {
  const end = bytes.lastIndexOf("PK\u0005\u0006");
  if (end < Math.max(0, bytes.length - 66_000) || end + 22 > bytes.length) {
    const happened = `The ${what} stops short, as happens when a download is interrupted.`;
    return unreadable("truncated", happened, "Download it again.");
  }
  const damaged = (): Refusal => new Refusal("unreadable", `The ${what} is damaged.`, SAVE_AFRESH);
  const unzip = (filter: UnzipFileFilter): [string, Uint8Array][] => {
    try {
      return Object.entries(unzipSync(bytes, { filter }));
    } catch {
      throw damaged();
    }
  };
  // It says twice how many parts it has.
  if (bytes.readUInt16LE(end + 8) !== bytes.readUInt16LE(end + 10)) throw damaged();
  const checksums = checksumsIn(bytes);
  let [entries, unpacked] = [0, 0];
  unzip(({ name, size, originalSize }) => {
    // It may claim thousands of millions of parts.
    if (++entries > checksums.length) throw damaged();
    if (!MEDIA.test(name)) unpacked += Math.max(size, originalSize);
    return false;
  });
  if (unpacked > MAX_UNPACKED_BYTES || entries > MAX_ENTRIES) {
    return unreadable(
      "over-limit",
      `The ${what} would unpack to more than the limit of ${inMib(MAX_UNPACKED_BYTES)} of text or ${MAX_ENTRIES.toLocaleString("en")} parts.`,
      "If you trust it, save it as PDF and add that.",
    );
  }
  const files = unzip(({ name }) => !MEDIA.test(name));
  const stated = new Set(checksums);
  if (files.some(([, data]) => data.length > 0 && !stated.has(crc32(data)))) throw damaged();
  // Some Windows programs write a path with backslashes.
  return new Map(
    files.map(([name, data]) => [
      name.replaceAll("\\", "/"),
      Buffer.from(data.buffer, data.byteOffset, data.length),
    ]),
  );
}

/**
 * Those in the zip file's directory, for each part that bears the name it has there. fflate checks neither, so a changed
 * byte would pass for a changed figure, or for a part that was never there.
 */
function checksumsIn(bytes: Buffer): number[] {
  const [mark, checksums] = [Buffer.from("PK\u0001\u0002"), [] as number[]];
  for (let at = bytes.indexOf(mark); at >= 0 && at + 46 <= bytes.length; at = bytes.indexOf(mark, at + 4)) {
    const [length, header] = [bytes.readUInt16LE(at + 28), bytes.readUInt32LE(at + 42)];
    const nameAt = (from: number): string =>
      bytes.toString("latin1", from, from + Math.min(length, 500)).replaceAll("\\", "/");
    if (header === KEPT_ELSEWHERE || nameAt(at + 46) === nameAt(header + 30))
      checksums.push(bytes.readUInt32LE(at + 16));
  }
  return checksums;
}
