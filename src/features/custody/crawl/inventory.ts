import { basename } from "node:path";
import type { Repository } from "../../../base/git/repository.ts";
import { LEFT_BY_FILE_BROWSERS } from "../../../kernel/library/found.ts";
import { type ManifestKind, manifestEntryAt, readManifestEntry } from "../../../kernel/library/manifest.ts";
import { latestMoves, MOVES, type Move, movePath, placed, readMove } from "../../../kernel/library/moves.ts";
import { readEach, snapshotOfCommit } from "../snapshot.ts";

const FOLDERS = ["manifest/files", "manifest/copies", "manifest/aliases", MOVES.slice(0, -1)];

/** A file that the manifest says is in the library. */
export interface Listed {
  id: string;
  path: string;
  /** As a sentence begins: "The master of notes.md". */
  label: string;
  /** The manifest entry that gave it this path. */
  entry: string;
  /** How often it has moved. */
  step: number;
}

interface Inventory {
  listed: Listed[];
  /** The paths of second copies, which an alias accounts for. */
  secondCopies: Set<string>;
  /** Manifest entries that cannot be read, so that their files cannot be checked. */
  unreadable: string[];
}

/**
 * Read from git, since the index leaves out a copy that is damaged. What `approved` lists counts even where `tip` has
 * changed or dropped the entry, so a commit that nobody approved cannot hide what it did.
 */
export async function inventoryOf(repository: Repository, approved: string, tip: string): Promise<Inventory> {
  const entries = new Map<string, Buffer | null>();
  for (const commit of new Set([approved, tip])) {
    const snapshot = await snapshotOfCommit(repository, commit, ...FOLDERS);
    const unread = snapshot.paths.filter((path) => path.endsWith(".json") && !entries.has(path));
    for await (const { path, bytes } of readEach(snapshot, unread)) entries.set(path, bytes);
  }
  const unreadable = new Set(entries.keys());
  const rows = <Kind extends ManifestKind>(kind: Kind) =>
    [...entries].flatMap(([entry, bytes]) => {
      const at = manifestEntryAt(entry);
      const row = at?.kind === kind ? readManifestEntry({ kind, id: at.id }, bytes) : null;
      if (row) unreadable.delete(entry);
      return row ? [{ ...row, entry }] : [];
    });
  const allMoves = [...entries].flatMap(([entry, bytes]): Move[] => {
    const move = entry.startsWith(MOVES) ? readMove(entry, bytes) : null;
    if (move) unreadable.delete(entry);
    return move ? [move] : [];
  });
  const moves = latestMoves(allMoves);
  const list = (row: { id: string; path: string | null; entry: string }, label: string): Listed[] => {
    const { id, path, entry } = placed(row, moves);
    const move = moves.get(id);
    return path === null
      ? []
      : [{ id, path, label, entry: move ? movePath(move) : entry, step: move?.step ?? 0 }];
  };
  const files = rows("files");
  const names = new Map(files.map(({ id, name }) => [id, name]));
  const listed = [
    ...files.flatMap((file) =>
      list(file, `The ${file.outcome === "quarantined" ? "quarantined file" : "master of"} ${file.name}`),
    ),
    ...rows("copies").flatMap((copy) =>
      list(copy, `The access copy of ${names.get(copy.master) ?? "a file"}`),
    ),
  ];
  const secondCopies = new Set(rows("aliases").flatMap(({ path }) => path ?? []));
  return { listed, secondCopies, unreadable: [...unreadable] };
}

/** Hidden files, and what file browsers leave, are never catalogued. */
export function isClutter(path: string): boolean {
  return path.includes("/.") || LEFT_BY_FILE_BROWSERS.includes(basename(path));
}
