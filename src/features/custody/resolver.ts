import { sha256 } from "../../base/core/hash.ts";
import { readPointer } from "../../base/core/pointer.ts";
import { onBoundary } from "../../base/core/span.ts";
import type { Repository } from "../../base/git/repository.ts";
import { manifestEntryAt, manifestEntryPath, readManifestEntry } from "../../kernel/library/manifest.ts";
import { type Moves, movesAt, placed } from "../../kernel/library/moves.ts";
import { blobPath, turnPath } from "../../kernel/record/paths.ts";
import type { Snapshot } from "./snapshot.ts";

const CACHED_BYTES = 64 * 1024 * 1024;
const BYTES_PER_ROW = 512;

/** Resolves pointers from git's own bytes, with no index. It keeps the texts that were used last. */
export class Resolver {
  readonly record: Snapshot;
  /** Null for a plain copy of the record, which has no holdings. */
  readonly repository: Repository | null;
  private readonly recent = new Map<string, Buffer>();
  private readonly moves = new Map<string, Promise<Moves>>();
  private cachedBytes = 0;

  constructor(record: Snapshot, repository: Repository | null) {
    this.record = record;
    this.repository = repository;
  }

  /**
   * `main` is the commit whose manifest a `doc:` is looked up in. Null when there is no such text, or the range runs
   * past its end or splits a character.
   */
  async bytes(pointerText: string, main: string | null): Promise<Buffer | null> {
    const pointer = readPointer(pointerText);
    if (!pointer) return null;
    const { kind, id, span } = pointer;
    const text =
      kind === "doc"
        ? await this.accessCopy(id, main)
        : await this.cached(id, () => this.record.read(kind === "turn" ? turnPath(id) : blobPath(id)));
    if (!text || !span) return text;
    return onBoundary(text, span.start) && onBoundary(text, span.end)
      ? text.subarray(span.start, span.end)
      : null;
  }

  private async accessCopy(id: string, main: string | null): Promise<Buffer | null> {
    const { repository } = this;
    if (!repository || !main) return null;
    const entry = await this.cached(`${main} ${id}`, () =>
      repository.read(main, manifestEntryPath("copies", id)),
    );
    const copy = readManifestEntry({ kind: "copies", id }, entry);
    if (!copy) return null;
    return this.cached(`doc ${id}`, async () => {
      const at = async (path: string): Promise<Buffer | null> => {
        const text = await repository.read(main, path);
        return text && sha256(text) === id ? text : null;
      };
      return (await at(copy.path)) ?? at(placed(copy, await this.movesOn(repository, main)).path);
    });
  }

  private movesOn(repository: Repository, main: string): Promise<Moves> {
    const moves = this.moves.get(main) ?? movesAt(repository, main);
    this.moves.set(main, moves);
    return moves;
  }

  private async cached(key: string, read: () => Promise<Buffer | null>): Promise<Buffer | null> {
    const bytes = this.recent.get(key) ?? (await read());
    if (!bytes) return null;
    if (!this.recent.delete(key)) this.cachedBytes += bytes.length + BYTES_PER_ROW;
    this.recent.set(key, bytes);
    if (this.cachedBytes > CACHED_BYTES) this.forgetOldest();
    return bytes;
  }

  private forgetOldest(): void {
    for (const [key, bytes] of this.recent) {
      if (this.cachedBytes <= CACHED_BYTES / 2 || this.recent.size === 1) return;
      this.recent.delete(key);
      this.cachedBytes -= bytes.length + BYTES_PER_ROW;
    }
  }
}

/** For each access copy that was ever held, the commit that first held it. An old citation outlives a revert. */
export async function firstHeld(repository: Repository, mains: string[]): Promise<Map<string, string>> {
  const commits = new Map<string, string>();
  for (const main of mains) {
    for await (const { commit, changes } of repository.history(null, main, "manifest/copies")) {
      for (const { path } of changes) {
        const id = manifestEntryAt(path)?.id;
        if (id && !commits.has(id)) commits.set(id, commit);
      }
    }
  }
  return commits;
}
