import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join, posix, resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import iconv from "iconv-lite";
import type { Entry, ZipFile } from "yauzl";
import { inMib } from "../../../base/core/limits.ts";
import { catalogued, type Listed } from "../catalogues/catalogued.ts";
import { type Unreadable, unreadable } from "../extract/extraction.ts";
import { type Arrival, CLUTTER } from "./gather.ts";
import { INBOX } from "./inbox.ts";
import { latexBundles } from "./latex-bundles.ts";

const MOST = { files: 100_000, bytes: 4 * 1024 ** 3 };
/** The marks of a ZIP that is one document, or an export of chats. */
const NOT_A_FOLDER = /^(?:\[Content_Types\]\.xml|mimetype|conversations(?:-\d+)?\.json)$/;

/**
 * Each arrival with its place, and the files in a ZIP instead of the ZIP. Nothing is written under a name that it gives.
 * One that lies in the library's folder `dir` is kept besides, since nothing there is ever deleted.
 */
export async function* unzipped(arrivals: Listed[], dir: string): AsyncGenerator<[number, Listed]> {
  const isInLibrary = ({ isLoose, inbox, storedAt, path }: Arrival): boolean =>
    Boolean(isLoose || inbox || storedAt || path.startsWith(join(dir, INBOX, sep)));
  // A file in the library must be held under its own hash before it can leave the inbox.
  const outside = arrivals.filter((arrival) => !isInLibrary(arrival));
  const bundled = await latexBundles(
    new Map(
      outside.map((one) => [
        posix.join("/", ...(one.sentAs?.split("/") ?? resolve(one.path).split(sep))),
        one,
      ]),
    ),
  );
  for (const [place, arrival] of arrivals.entries()) {
    const opened = /\.zip$/i.test(arrival.name) ? await open(arrival.path) : null;
    if (opened && "readable" in opened) {
      yield [place, { ...arrival, refused: opened }];
      continue;
    }
    try {
      const members = opened ? await membersOf(arrival, opened.zip, opened.entries) : [];
      for (const member of members) yield [place, member];
      if (members.length === 0) for (const one of bundled.get(arrival) ?? [arrival]) yield [place, one];
      else if (isInLibrary(arrival)) yield [place, { ...arrival, isUnpacked: true }];
    } finally {
      opened?.zip.close();
    }
  }
}

/** One that is damaged or too large goes to quarantine whole. The reader says what a damaged one is. */
async function open(path: string): Promise<{ zip: ZipFile; entries: Entry[] } | Unreadable | null> {
  const { default: yauzl } = await import("yauzl");
  let zip: ZipFile | undefined;
  let refused: Unreadable | null = null;
  try {
    zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
    const entries: Entry[] = [];
    if (zip.entryCount <= MOST.files) for await (const entry of zip.eachEntry()) entries.push(entry);
    const bytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    if (zip.entryCount <= MOST.files && bytes <= MOST.bytes) {
      assertListedRightly(path, entries);
      return { zip, entries };
    }
    const happened = `The ZIP holds more than the limit of ${MOST.files.toLocaleString("en")} files or ${MOST.bytes / 1024 ** 3} GiB.`;
    refused = unreadable("over-limit", happened, "Unpack it, and add the folder.");
  } catch {
    // It is damaged, or no ZIP at all.
  }
  zip?.close();
  return refused;
}

/** A ZIP says twice how many files it has, and what each is called. One wrong bit could otherwise hide a file. */
function assertListedRightly(path: string, entries: Entry[]): void {
  const file = openSync(path, "r");
  const read = (from: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, from));
  };
  const named = (name: Buffer): string => name.toString("latin1").replaceAll("\\", "/");
  try {
    const tail = read(Math.max(0, fstatSync(file).size - 66_000), 66_000);
    const end = tail.lastIndexOf("PK\u0005\u0006");
    const isSound =
      tail.readUInt16LE(end + 8) === tail.readUInt16LE(end + 10) &&
      entries.every(({ relativeOffsetOfLocalHeader: at, fileNameRaw }) => {
        return named(read(at + 30, read(at + 26, 2).readUInt16LE())) === named(fileNameRaw);
      });
    if (!isSound) throw new Error("Its list of files is damaged.");
  } finally {
    closeSync(file);
  }
}

async function membersOf(arrival: Arrival, zip: ZipFile, entries: Entry[]): Promise<Listed[]> {
  const { path } = arrival;
  const outer = [...(arrival.folders ?? []), arrival.name.replace(/(?: \(\d+\))?\.zip$/i, "")];
  const named = entries.map((entry) => ({ entry, inside: pathOf(entry) }));
  if (named.some(({ inside }) => NOT_A_FOLDER.test(inside))) return [];
  const members = named
    .sort((a, b) => (a.inside < b.inside ? -1 : 1))
    .flatMap(({ entry, inside }): [string, Arrival][] => {
      const parts = inside.split(/[/\\]/).filter((part) => !/^\.\.?$/.test(part));
      const name = parts.at(-1)?.replace(/\p{Cc}/gu, " ");
      if (!name || parts.some((part) => CLUTTER.test(part))) return [];
      const unpack = (mostBytes: number) => contentOf(zip, entry, mostBytes);
      return [
        [posix.join("/", ...parts), { path, name, folders: [...outer, ...parts.slice(0, -1)], unpack }],
      ];
    });
  const bundled = await latexBundles(new Map(members));
  const files = members.map(([, member]) => member);
  return catalogued(
    files.flatMap((member) => bundled.get(member) ?? member),
    files,
  );
}

/** A Mac writes UTF-8 without saying so, and Windows its old code page. */
function pathOf({ fileNameRaw }: Entry): string {
  return isUtf8(fileNameRaw) ? fileNameRaw.toString() : iconv.decode(fileNameRaw, "cp437");
}

async function contentOf(zip: ZipFile, entry: Entry, mostBytes: number): Promise<Buffer | Unreadable> {
  const remedy = "Unpack it yourself, and add that.";
  if (entry.isEncrypted()) return unreadable("encrypted", "The ZIP locks this file with a password.", remedy);
  if (entry.uncompressedSize > mostBytes) {
    const happened = `The file unpacks to ${inMib(entry.uncompressedSize)}, and the limit is ${inMib(mostBytes)}.`;
    return unreadable("over-limit", happened, "Split or compress it, and add the result.");
  }
  const content = await zip
    .openReadStreamPromise(entry)
    .then(buffer)
    .catch(() => null);
  if (content && crc32(content) === entry.crc32) return content;
  return unreadable("unreadable", "This file in the ZIP is damaged, or packed in an unusual way.", remedy);
}
