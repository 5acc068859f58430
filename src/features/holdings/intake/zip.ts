import { isUtf8 } from "node:buffer";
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

const MOST = { files: 10_000, bytes: 4 * 1024 ** 3 };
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

/** Null for one that is damaged or too large, which goes to quarantine whole. */
async function open(path: string): Promise<{ zip: ZipFile; entries: Entry[] } | null> {
  const { default: yauzl } = await import("yauzl");
  let zip: ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
    const entries: Entry[] = [];
    if (zip.entryCount <= MOST.files) for await (const entry of zip.eachEntry()) entries.push(entry);
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) <= MOST.bytes)
      return { zip, entries };
  } catch {
    // The reader says what it is.
  }
  zip?.close();
  return null;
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
