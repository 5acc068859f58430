import { sha256 } from "../../../base/core/hash.ts";
import { lfsPointerIn, localLfsObject } from "../../../base/git/lfs.ts";
import type { Repository } from "../../../base/git/repository.ts";
import {
  type AccessCopy,
  type HeldFile,
  MANIFEST_SCHEMAS,
  type ManifestKind,
  manifestEntryAt,
  manifestEntryPath,
  readManifestEntry,
} from "../../../kernel/library/manifest.ts";
import { latestMoves, MOVES, type Move, placed, readMove } from "../../../kernel/library/moves.ts";
import { isClutter } from "../crawl/inventory.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

const CATALOGUED = /^store\/(masters|access)\/(?!README\.md$)/;
const MISFILED = "This is not the manifest entry that its name says it is.";
const KNOWN_KINDS = new RegExp(`^manifest/(${Object.keys(MANIFEST_SCHEMAS).join("|")})/`);

/** Compares the manifest with the store. Masters may be large, so they are read one at a time. */
export async function checkHoldings(repository: Repository, main: Snapshot, report: Report): Promise<void> {
  const unlisted = new Set(main.paths.filter((path) => CATALOGUED.test(path) && !isClutter(path)));
  const moves = latestMoves(await checkMoves(main, report));
  const entries = main.paths.filter((path) => KNOWN_KINDS.test(path));
  for await (const { path, bytes } of readEach(main, entries)) {
    const at = manifestEntryAt(path);
    const row = at && manifestEntryPath(at.kind, at.id) === path ? readManifestEntry(at, bytes) : null;
    if (!at || !row) {
      report("manifest-entry", path, MISFILED);
      continue;
    }
    const needs = (kind: ManifestKind, id: string | null): void => {
      const needed = id === null ? null : manifestEntryPath(kind, id);
      if (needed && !main.has(needed))
        report("manifest-reference", path, `This entry needs ${needed}, which is missing.`);
    };
    if ("work" in row) needs("works", row.work);
    if ("file" in row) needs("files", row.file);
    if ("successor" in row) needs("works", row.successor ?? null);
    if (at.kind === "tombstones" && !("edge" in row))
      needs(main.has(manifestEntryPath("files", row.id)) ? "files" : "works", row.id);
    if (at.kind === "releases") needs("files", row.id);
    if ("expression" in row) needs("expressions", row.expression);
    if (at.kind === "aliases" && "path" in row && row.path) unlisted.delete(row.path);
    if (at.kind === "files") {
      const file = placed(row as HeldFile, moves);
      unlisted.delete(file.path ?? "");
      await checkMaster(repository, main, file, report);
    }
    if (at.kind === "copies") {
      const copy = placed(row as AccessCopy, moves);
      needs("files", copy.master);
      unlisted.delete(copy.path);
      const text = await main.read(copy.path);
      if (!text || sha256(text) !== copy.id) {
        report("copy-hash", copy.path, `This access copy ${fate(text)}. Restore it from an earlier commit.`);
      }
    }
  }
  for (const path of unlisted) {
    report(
      "store-unlisted",
      path,
      "The manifest does not list this file. `carrel crawl` proposes how to mend that.",
    );
  }
}

/** Returns the moves that are sound. */
async function checkMoves(main: Snapshot, report: Report): Promise<Move[]> {
  const moves: Move[] = [];
  const paths = main.paths.filter((path) => path.startsWith(MOVES));
  const isListed = (id: string): boolean =>
    main.has(manifestEntryPath("files", id)) || main.has(manifestEntryPath("copies", id));
  for await (const { path, bytes } of readEach(main, paths)) {
    const move = readMove(path, bytes);
    if (!move) report("manifest-entry", path, MISFILED);
    else if (isListed(move.file)) moves.push(move);
    else
      report("manifest-reference", path, `This entry moves ${move.file}, which the manifest does not list.`);
  }
  return moves;
}

async function checkMaster(
  repository: Repository,
  main: Snapshot,
  { id, path, name, bytes }: HeldFile,
  report: Report,
): Promise<void> {
  if (path === null) return;
  const blob = await main.read(path);
  const pointer = blob && sha256(blob) !== id ? lfsPointerIn(blob) : null;
  const master = pointer ? localLfsObject(repository, pointer) : blob;
  if (master && master.length === bytes && sha256(master) === id) return;
  // A clone need not have downloaded it. Then only its pointer can be checked.
  if (!master && pointer?.sha256 === id && pointer.bytes === bytes && (await repository.origin())) return;
  report("master-hash", path, `The master of ${name} ${fate(master)}. Restore it from an earlier commit.`);
}

function fate(bytes: Buffer | null): string {
  return bytes ? "is not what the manifest describes" : "is missing";
}
