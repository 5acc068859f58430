import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../base/git/repository.ts";
import { LEFT_BY_FILE_BROWSERS } from "../../kernel/library/found.ts";

const FILES_AT_ONCE = 32;

/** The files of a commit or of a plain folder. Only their names are kept in memory. */
export interface Snapshot {
  readonly paths: readonly string[];
  has(path: string): boolean;
  /** Null when the file is absent, or git has lost its bytes. */
  read(path: string): Promise<Buffer | null>;
}

/** In a partial clone, the files under `folders` (all, if none is given) are fetched in one request. */
export async function snapshotOfCommit(
  repository: Repository,
  commit: string,
  ...folders: string[]
): Promise<Snapshot> {
  const oids = new Map((await repository.list(commit, ...folders)).map(({ path, oid }) => [path, oid]));
  await repository.prefetch([...oids.values()]);
  return {
    paths: [...oids.keys()],
    has: (path) => oids.has(path),
    read: (path) => repository.readBlob(oids.get(path) ?? ""),
  };
}

export function snapshotOfFolder(folder: string): Snapshot {
  const paths = new Set(filesUnder(folder, ""));
  return {
    paths: [...paths].sort(),
    has: (path) => paths.has(path),
    read: async (path) => (paths.has(path) ? readFileSync(join(folder, path)) : null),
  };
}

/** Reads a few files ahead, so that git is kept busy and little is held. */
export async function* readEach(
  snapshot: Snapshot,
  paths: readonly string[],
): AsyncGenerator<{ path: string; bytes: Buffer | null }> {
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const batch = paths.slice(start, start + FILES_AT_ONCE);
    yield* await Promise.all(batch.map(async (path) => ({ path, bytes: await snapshot.read(path) })));
  }
}

function* filesUnder(folder: string, prefix: string): Generator<string> {
  for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
    const path = `${prefix}${entry.name}`;
    if (path === ".git" || LEFT_BY_FILE_BROWSERS.includes(entry.name)) continue;
    if (entry.isDirectory()) yield* filesUnder(folder, `${path}/`);
    else if (entry.isFile()) yield path;
  }
}
