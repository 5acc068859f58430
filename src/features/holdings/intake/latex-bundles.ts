import { posix } from "node:path";
import { inMib } from "../../../base/core/limits.ts";
import { type Unreadable, unreadable } from "../extract/extraction.ts";
import { BUNDLE_TYPE, INCLUDABLE, isMainFile, Sources, texOf } from "../extract/latex/sources.ts";
import type { Arrival } from "./gather.ts";
import { readMaster } from "./master.ts";

const MOST_SOURCE_BYTES = 8 * 1024 * 1024;

/**
 * What arrives instead of the files of a LaTeX document that has several: one ZIP of them all for the main file, and
 * nothing for the others. Only `files`, given by their paths with forward slashes, are ever opened.
 */
export async function latexBundles(files: Map<string, Arrival>): Promise<Map<Arrival, Arrival[]>> {
  const paths = [...files.keys()].filter((path) => INCLUDABLE.test(path));
  const sources = new Sources(paths);
  const contentAt = async (path: string): Promise<Buffer | null> => {
    const read = await readMaster(files.get(path) as Arrival, MOST_SOURCE_BYTES);
    return "readable" in read ? null : read.content;
  };
  const documents = new Map<string, Map<string, Buffer>>();
  for (const main of paths.filter((path) => /\.(?:tex|ltx|latex)$/i.test(path))) {
    const content = await contentAt(main);
    if (!content || !isMainFile(texOf(content))) continue;
    const parts = new Map([[main, content]]);
    for (const [path, bytes] of parts) {
      for (const included of sources.includedBy(texOf(bytes), path, main)) {
        const part = parts.has(included) ? null : await contentAt(included);
        if (part) parts.set(included, part);
      }
    }
    if (parts.size > 1) documents.set(main, parts);
  }
  const instead = new Map<Arrival, Arrival[]>();
  for (const [main, parts] of documents) {
    // A preamble in a file of its own looks like a main file.
    if ([...documents.values()].some((other) => other !== parts && other.has(main))) continue;
    const arrival = files.get(main) as Arrival;
    for (const path of parts.keys()) {
      const part = files.get(path) as Arrival;
      if (!instead.has(part)) instead.set(part, []);
    }
    const unpack = (mostBytes: number): Promise<Buffer | Unreadable> => bundleOf(parts, mostBytes);
    instead.set(arrival, [
      { path: arrival.path, name: `${arrival.name}.zip`, folders: arrival.folders, unpack },
    ]);
  }
  return instead;
}

/** The same files make the same bytes, wherever they lay and whenever they are added. */
async function bundleOf(parts: Map<string, Buffer>, mostBytes: number): Promise<Buffer | Unreadable> {
  const { zipSync } = await import("fflate");
  const paths = [...parts.keys()];
  let root = posix.dirname(paths[0] ?? "/");
  while (paths.some((path) => posix.relative(root, path).startsWith("../"))) root = posix.dirname(root);
  const entries = Object.fromEntries([...parts].map(([path, bytes]) => [posix.relative(root, path), bytes]));
  const zip = zipSync(
    { mimetype: Buffer.from(BUNDLE_TYPE), ...entries },
    { level: 0, mtime: new Date(2000, 0, 1, 12) },
  );
  if (zip.length <= mostBytes) return Buffer.from(zip);
  const happened = `With the files that it includes it has ${inMib(zip.length)}, and the limit is ${inMib(mostBytes)}.`;
  return unreadable("over-limit", happened, "Add its PDF, or its chapters one by one.");
}
