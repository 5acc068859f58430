import { createHash } from "node:crypto";
import type { ObjectReader } from "./object-reader.ts";
import { EMPTY_FILE } from "./process.ts";

export interface TreeFile {
  path: string;
  oid: string;
  mode: string;
}

/** `oid` and `mode` are the new side's, or the old side's when deleted. A rename is a deletion and an addition. */
export interface Change extends TreeFile {
  status: "added" | "modified" | "deleted";
}

export interface CommitInfo {
  commit: string;
  parents: string[];
  message: string;
  changes: Change[];
}

export const RAW_DIFF = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

/** `git log` obeys many of the user's settings; each that would change its output is overridden here. */
export const RAW_LOG = [
  ...RAW_DIFF,
  ...["--first-parent", "--diff-merges=first-parent", "--full-history", "--reverse", "--root"],
  ...["--no-show-signature", "--no-notes", "--no-mailmap", "--no-color", "--no-relative", `-O${EMPTY_FILE}`],
  ...["--encoding=UTF-8", "--format=%H %P%x00%B"],
];

export function blobId(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export function isOid(name: string): boolean {
  return /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(name);
}

/** An empty path means the whole tree. */
export function pathspec(paths: string[]): string[] {
  return paths.includes("") ? [] : paths;
}

export function parseListing(output: string): TreeFile[] {
  const entries = output.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
  return Array.from(entries, ([, mode = "", oid = "", path = ""]) => ({ path, oid, mode }));
}

export function parseDiff(output: string): Change[] {
  const pairs = output.matchAll(/([^\0]*)\0([^\0]*)\0/g);
  return Array.from(pairs, ([, summary = "", path = ""]) => parseChange(summary, path));
}

/** Fields come in pairs: a commit's ids and its message, then each change's summary and its path. */
export async function* parseLog(fields: AsyncIterable<string>): AsyncGenerator<CommitInfo> {
  let current: CommitInfo | null = null;
  let head: string | null = null;
  for await (const field of fields) {
    if (head === null) {
      head = field.trim() || null;
      continue;
    }
    if (head.startsWith(":")) {
      current?.changes.push(parseChange(head, field));
    } else {
      if (current) yield current;
      const [commit = "", ...parents]: string[] = head.split(" ");
      current = { commit, parents, message: field, changes: [] };
    }
    head = null;
  }
  if (current) yield current;
}

/** The id of the file at `path`, found from trees alone, so the file itself need not be here. */
export async function findFile(objects: ObjectReader, commit: string, path: string): Promise<string | null> {
  let entry: { oid: string; mode: string } | null = { oid: `${commit}^{tree}`, mode: "40000" };
  for (const name of path.split("/")) {
    if (entry?.mode !== "40000") return null;
    const tree = await objects.contents(entry.oid);
    entry = tree && findEntry(tree.content, Buffer.from(name), tree.oid.length / 2);
  }
  return entry && entry.mode !== "40000" && entry.mode !== "160000" ? entry.oid : null;
}

function findEntry(tree: Buffer, name: Buffer, oidBytes: number): { oid: string; mode: string } | null {
  for (let start = 0; start < tree.length; ) {
    const space = tree.indexOf(0x20, start);
    const nul = tree.indexOf(0, space);
    if (space < 0 || nul < 0) break;
    const end = nul + 1 + oidBytes;
    if (name.equals(tree.subarray(space + 1, nul))) {
      return { mode: tree.toString("latin1", start, space), oid: tree.toString("hex", nul + 1, end) };
    }
    start = end;
  }
  return null;
}

function parseChange(summary: string, path: string): Change {
  const [oldMode = "", mode = "", oldOid = "", oid = "", letter] = summary.slice(1).split(" ");
  if (letter === "D") return { path, oid: oldOid, mode: oldMode, status: "deleted" };
  return { path, oid, mode, status: letter === "A" ? "added" : "modified" };
}
