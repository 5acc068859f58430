import { sha256 } from "../../../base/core/hash.ts";
import { type LfsPointer, lfsPointerIn } from "../../../base/git/lfs.ts";
import {
  type AccessCopy,
  type HeldFile,
  MANIFEST_SCHEMAS,
  type ManifestKind,
  manifestEntryAt,
  manifestEntryPath,
  readManifestEntry,
} from "../../../kernel/library/manifest.ts";
import {
  latestMoves,
  MOVES,
  type Move,
  type Moves,
  placed,
  readMove,
} from "../../../kernel/library/moves.ts";
import { isClutter } from "../crawl/inventory.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

/** What this machine has of the masters in Git LFS. */
export interface LargeFiles {
  read(pointer: LfsPointer): Buffer | null;
  keptElsewhere: boolean;
}

const CATALOGUED = /^store\/(masters|access)\/(?!README\.md$)/;
const KNOWN_KINDS = new RegExp(`^manifest/(${Object.keys(MANIFEST_SCHEMAS).join("|")})/`);

/** Holds the manifest against the store. Masters may be large, so they are read one at a time. */
export async function checkHoldings(main: Snapshot, large: LargeFiles, report: Report): Promise<void> {
  const unlisted = new Set(main.paths.filter((path) => CATALOGUED.test(path) && !isClutter(path)));
  const moves = await checkMoves(main, report);
  const entries = main.paths.filter((path) => KNOWN_KINDS.test(path));
  for await (const { path, bytes } of readEach(main, entries)) {
    const at = manifestEntryAt(path);
    const row = at && manifestEntryPath(at.kind, at.id) === path ? readManifestEntry(at, bytes) : null;
    if (!at || !row) {
      report("manifest-entry", path, "This is not the manifest entry that its name says it is.");
      continue;
    }
    const needs = (kind: ManifestKind, id: string | null): void => {
      if (id === null || main.has(manifestEntryPath(kind, id))) return;
      report(
        "manifest-reference",
        path,
        `This entry needs ${manifestEntryPath(kind, id)}, which is missing.`,
      );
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
      await checkMaster(main, file, large, report);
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

async function checkMoves(main: Snapshot, report: Report): Promise<Moves> {
  const moves: Move[] = [];
  for await (const { path, bytes } of readEach(
    main,
    main.paths.filter((path) => path.startsWith(MOVES)),
  )) {
    const move = readMove(path, bytes);
    if (!move) report("manifest-entry", path, "This is not the manifest entry that its name says it is.");
    else if (
      main.has(manifestEntryPath("files", move.file)) ||
      main.has(manifestEntryPath("copies", move.file))
    )
      moves.push(move);
    else
      report("manifest-reference", path, `This entry moves ${move.file}, which the manifest does not list.`);
  }
  return latestMoves(moves);
}

async function checkMaster(
  main: Snapshot,
  { id, path, name, bytes }: HeldFile,
  large: LargeFiles,
  report: Report,
): Promise<void> {
  if (path === null) return;
  const blob = await main.read(path);
  const pointer = blob && sha256(blob) !== id ? lfsPointerIn(blob) : null;
  const master = pointer ? large.read(pointer) : blob;
  if (master && master.length === bytes && sha256(master) === id) return;
  // A clone need not have downloaded it. Then only its pointer can be checked.
  if (!master && large.keptElsewhere && pointer?.sha256 === id && pointer.bytes === bytes) return;
  report("master-hash", path, `The master of ${name} ${fate(master)}. Restore it from an earlier commit.`);
}

function fate(bytes: Buffer | null): string {
  return bytes ? "is not what the manifest describes" : "is missing";
}
