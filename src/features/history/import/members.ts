import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";

/** Of conversations, unpacked, in all the files of an export. Media do not count. */
const MAX_HISTORY_BYTES = 2048 * 1024 * 1024;
/** One of the zip files in which Claude sends conversations. */
export const PART = /(?:^|[/\\])conversations(?:-\d+)?\.zip$/i;
export const CONVERSATIONS = /(?:^|[/\\])conversations(?:-\d+)?\.json$/i;

/** Bytes that are fetched only when asked for: an export's pictures and recordings can run to gigabytes. */
export interface Source {
  size: number;
  read(start: number, length: number): Buffer;
}

/** One file of conversations. */
export interface Member {
  name: string;
  bytes: number;
  read(): Buffer;
}

export function bufferSource(bytes: Buffer): Source {
  return { size: bytes.length, read: (start, length) => bytes.subarray(start, start + length) };
}

export function fileSource(path: string): Source {
  return {
    size: statSync(path).size,
    read(start, length) {
      const [bytes, file] = [Buffer.allocUnsafe(length), openSync(path, "r")];
      try {
        return bytes.subarray(0, readSync(file, bytes, 0, length, start));
      } finally {
        closeSync(file);
      }
    },
  };
}

export function isZip(source: Source): boolean {
  return ["504b0304", "504b0506"].includes(source.read(0, 4).toString("hex"));
}

export function wholeFile(name: string, source: Source): Member {
  const member = { name, bytes: source.size, read: () => source.read(0, source.size) };
  assertWithinLimit(name, [member]);
  return member;
}

/** Also those of the parts in it, if she has packed the zip files of an export into one. */
export async function zipMembers(name: string, source: Source, isPart = false): Promise<Member[]> {
  class Reader extends yauzl.RandomAccessReader {
    override _readStreamForRange(start: number, end: number): Readable {
      return Readable.from(source.read(start, end - start));
    }
  }
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(), source.size, {
      autoClose: false,
      // Nothing is written under an entry's name, so none need be refused for it.
      decodeStrings: false,
    });
    const found = [];
    for await (const entry of zip.eachEntry()) {
      const path = entry.fileNameRaw.toString();
      const bytes = Math.max(entry.uncompressedSize, entry.compressedSize);
      if (CONVERSATIONS.test(path) || (!isPart && PART.test(path)))
        found.push({ name: `${path} in ${name}`, bytes, entry });
    }
    const members: Member[] = [];
    for (const { entry, ...member } of inOrder(name, found)) {
      const unpacked = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(unpacked) !== entry.crc32) throw new Error("Its checksum is wrong.");
      if (!PART.test(entry.fileNameRaw.toString())) members.push({ ...member, read: () => unpacked });
      else members.push(...(await zipMembers(member.name, bufferSource(unpacked), true)));
      assertWithinLimit(name, members);
    }
    return members;
  } catch (error) {
    if (error instanceof CarrelError) throw error;
    throw new CarrelError(
      "bad-input",
      `${name} cannot be unpacked: it is damaged, locked with a password, or cut short by an interrupted download.`,
      "Download it again, or unpack it yourself and name the folder. Nothing was imported.",
    );
  }
}

/** Some browsers unpack a zip file as they download it. */
export function folderMembers(name: string, folder: string): Member[] {
  const files = readdirSync(folder).filter((file) => CONVERSATIONS.test(file));
  const members = files.map((file) => wholeFile(file, fileSource(join(folder, file))));
  return inOrder(name, members);
}

function inOrder<Listed extends Omit<Member, "read">>(name: string, members: Listed[]): Listed[] {
  if (members.length === 0) {
    throw new CarrelError(
      "bad-input",
      `${name} holds no conversations.json.`,
      "Name a ChatGPT or Claude export. If it holds further zip files, name the one with the conversations.",
    );
  }
  assertWithinLimit(name, members);
  return members.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

export function assertWithinLimit(name: string, members: { name: string; bytes: number }[]): void {
  const large = members.find(({ bytes }) => bytes > LIMITS.wholeFileBytes);
  if (large)
    throw new CarrelError(
      "over-limit",
      `${large.name} holds more than the limit of ${inMib(LIMITS.wholeFileBytes)} for one file of conversations.`,
      "Split it, or ask for a new export, which may come in numbered files. Nothing was imported.",
    );
  if (members.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_HISTORY_BYTES) return;
  throw new CarrelError(
    "over-limit",
    `${name} holds more than the limit of ${inMib(MAX_HISTORY_BYTES)} of conversations.`,
    "Import it in parts: each conversations-NNN.json of an unpacked export can be named alone. Nothing was imported.",
  );
}
