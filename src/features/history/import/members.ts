import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { CarrelError, messageOf, systemCode } from "../../../base/core/errors.ts";
import { inMib } from "../../../base/core/limits.ts";
import { type Source, zipEntries } from "./zip.ts";

/** Of conversations, unpacked; a little under the longest text that Node can hold. Media do not count. */
export const MAX_HISTORY_BYTES = 500 * 1024 * 1024;
const CONVERSATIONS = /(?:^|[/\\])conversations(?:-\d+)?\.json$/i;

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

export function zipMembers(name: string, source: Source): Member[] {
  const guarded = <Value>(what: string, work: () => Value): Value => {
    try {
      return work();
    } catch (error) {
      const why = systemCode(error) ? "it is damaged" : messageOf(error);
      throw new CarrelError(
        "bad-input",
        `${what} cannot be unpacked: ${why}.`,
        "Download it again, or unpack it yourself and name the folder. Nothing was imported.",
      );
    }
  };
  const members = guarded(name, () => zipEntries(source))
    .filter((entry) => CONVERSATIONS.test(entry.name))
    .map(({ name: path, bytes, unpack }) => {
      const member = `${path} in ${name}`;
      return { name: member, bytes, read: () => guarded(member, unpack) };
    });
  return inOrder(name, members);
}

/** Some browsers unpack a zip file as they download it. */
export function folderMembers(name: string, folder: string): Member[] {
  const files = readdirSync(folder).filter((file) => CONVERSATIONS.test(file));
  return inOrder(
    name,
    files.map((file) => wholeFile(file, fileSource(join(folder, file)))),
  );
}

function inOrder(name: string, members: Member[]): Member[] {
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

function assertWithinLimit(name: string, members: Member[]): void {
  if (members.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_HISTORY_BYTES) return;
  throw new CarrelError(
    "over-limit",
    `${name} holds more than the limit of ${inMib(MAX_HISTORY_BYTES)} of conversations.`,
    "Import it in parts: each conversations-NNN.json of an unpacked export can be named alone. Nothing was imported.",
  );
}
