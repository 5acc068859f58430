import { crc32, inflateRawSync } from "node:zlib";

/** Bytes that are fetched only when asked for. A read past the end comes back short. */
export interface Source {
  size: number;
  read(start: number, length: number): Buffer;
}

export interface ZipEntry {
  name: string;
  /** The larger of its packed and unpacked sizes. Unpacking never takes more. */
  bytes: number;
  unpack(): Buffer;
}

const SIGNATURES = { end: "PK\u0005\u0006", zip64Locator: 0x07064b50, entry: 0x02014b50 };
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const MAX_COMMENT_BYTES = 0xffff;
const MAX_DIRECTORY_BYTES = 64 * 1024 * 1024;
/** In place of a size or offset that is given in the Zip64 field. */
const TOO_LARGE = 0xffffffff;

/**
 * Lists a zip file from its central directory, and throws if that is damaged. fflate needs the whole file in
 * memory, and an export's pictures and recordings can run to gigabytes.
 */
export function zipEntries(source: Source): ZipEntry[] {
  const directory = directoryOf(source);
  const entries: ZipEntry[] = [];
  for (let at = 0; at < directory.length; ) {
    const header = directory.subarray(at);
    if (header.readUInt32LE(0) !== SIGNATURES.entry) throw new Error("its list of files is damaged");
    const nameEnd = 46 + header.readUInt16LE(28);
    const extraEnd = nameEnd + header.readUInt16LE(30);
    const wide = zip64Values(header.subarray(nameEnd, extraEnd));
    const [size = 0, packed = 0, offset = 0] = [24, 20, 42]
      .map((field) => header.readUInt32LE(field))
      .map((value) => (value === TOO_LARGE ? (wide.shift() ?? value) : value));
    entries.push({
      name: header.toString("utf8", 46, nameEnd),
      bytes: Math.max(size, packed),
      unpack() {
        if (header.readUInt16LE(8) & 1) throw new Error("it is locked with a password");
        const local = source.read(offset, 30);
        const data = source.read(offset + 30 + local.readUInt16LE(26) + local.readUInt16LE(28), packed);
        const isStored = header.readUInt16LE(10) === 0;
        const bytes = isStored ? data : inflateRawSync(data, { maxOutputLength: Math.max(1, size) });
        if (crc32(bytes) !== header.readUInt32LE(16)) throw new Error("its checksum is wrong");
        return bytes;
      },
    });
    at += extraEnd + header.readUInt16LE(32);
  }
  return entries;
}

function directoryOf(source: Source): Buffer {
  const tailBytes = Math.min(source.size, LOCATOR_BYTES + END_BYTES + MAX_COMMENT_BYTES);
  const tail = source.read(source.size - tailBytes, tailBytes);
  const end = tail.lastIndexOf(SIGNATURES.end);
  if (end < 0 || end + END_BYTES > tail.length)
    throw new Error("it stops short, as happens when a download is interrupted");
  let [length, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (end >= LOCATOR_BYTES && tail.readUInt32LE(end - LOCATOR_BYTES) === SIGNATURES.zip64Locator) {
    const zip64End = source.read(wideAt(tail, end - 12), 56);
    [length, start] = [wideAt(zip64End, 40), wideAt(zip64End, 48)];
  }
  if (length > MAX_DIRECTORY_BYTES) throw new Error("its list of files is too long");
  return source.read(start, length);
}

function zip64Values(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) === 1)
      return Array.from({ length: extra.readUInt16LE(at + 2) >> 3 }, (_, n) => wideAt(extra, at + 4 + 8 * n));
  }
  return [];
}

function wideAt(bytes: Buffer, offset: number): number {
  return Number(bytes.readBigUInt64LE(offset));
}
