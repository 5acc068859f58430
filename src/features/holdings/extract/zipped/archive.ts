import { unzipSync } from "fflate";
import { inMib } from "../../../../base/core/limits.ts";
import { type Unreadable, unreadable } from "../extraction.ts";

export type Parts = Map<string, Buffer>;

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const MAX_ENTRIES = 20_000;
const MEDIA = /\.(?:png|jpe?g|gif|tiff?|bmp|webp|[ew]mf|[ot]tf|odttf|woff2?|mp[34]|m4a|bin|pdf|xlsx)$/i;

/**
 * The parts of a zip file that may hold text, in memory. The sizes that it declares are added up first, and no
 * part is given more room than it declared, so a zip bomb is never unpacked.
 */
export function unpack(bytes: Buffer, what: string): Parts | Unreadable {
  if (!bytes.subarray(-66_000).includes("PK\u0005\u0006")) {
    const happened = `The ${what} stops short, as happens when a download is interrupted.`;
    return unreadable("truncated", happened, "Download it again.");
  }
  let [entries, unpacked] = [0, 0];
  unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      entries++;
      if (!MEDIA.test(name)) unpacked += Math.max(size, originalSize);
      return false;
    },
  });
  if (unpacked > MAX_UNPACKED_BYTES || entries > MAX_ENTRIES) {
    return unreadable(
      "over-limit",
      `The ${what} would unpack to more than the limit of ${inMib(MAX_UNPACKED_BYTES)} of text or ${MAX_ENTRIES.toLocaleString("en")} parts.`,
      "If you trust it, save it as PDF and add that.",
    );
  }
  const files = Object.entries(unzipSync(bytes, { filter: ({ name }) => !MEDIA.test(name) }));
  // Some Windows programs write a path with backslashes.
  return new Map(
    files.map(([name, data]) => [
      name.replaceAll("\\", "/"),
      Buffer.from(data.buffer, data.byteOffset, data.length),
    ]),
  );
}
