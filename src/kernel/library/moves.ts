import { z } from "zod";
import { readJson, Sha256, sha256 } from "../../base/core/hash.ts";
import { hashShards } from "../../base/core/shards.ts";
import type { Repository } from "../../base/git/repository.ts";

export const MOVES = "manifest/moves/";

/** The manifest only grows, so a master or an access copy that lies somewhere new gets one of these. */
export const Move = z.object({
  id: z.string().regex(/^[0-9a-f]{16,64}$/),
  /** The id of the master or the access copy. */
  file: Sha256,
  /** Counts this file's moves from 1. The highest says where it is, and of two that tie, the higher id. */
  step: z.int().min(1),
  from: z.string().min(1),
  to: z.string().min(1),
});
export type Move = z.infer<typeof Move>;

/** The latest move of each file that has one. */
export type Moves = ReadonlyMap<string, Move>;

/** It holds no time, so every runner that sees a move proposes the same bytes. */
export function moveOf(file: string, step: number, from: string, to: string): Move {
  return { id: sha256(JSON.stringify(["move", file, step, to])).slice(0, 32), file, step, from, to };
}

export function movePath({ id }: Move): string {
  return `${MOVES}${hashShards(id, 1)}/${id}.json`;
}

/** Null when the file is malformed, or is not the entry that its name says. */
export function readMove(path: string, bytes: Buffer | null): Move | null {
  const move = readJson(bytes, Move);
  return move && movePath(move) === path ? move : null;
}

export function latestMoves(moves: Move[]): Moves {
  const ordered = moves.toSorted((a, b) => a.step - b.step || (a.id < b.id ? -1 : 1));
  return new Map(ordered.map((move) => [move.file, move]));
}

export async function movesAt(repository: Repository, commit: string): Promise<Moves> {
  const files = await repository.list(commit, MOVES.slice(0, -1));
  await repository.prefetch(files.map(({ oid }) => oid));
  const moves = await Promise.all(
    files.map(async ({ path, oid }) => readMove(path, await repository.readBlob(oid)) ?? []),
  );
  return latestMoves(moves.flat());
}

/** A manifest entry, with the path at which its file now lies. */
export function placed<Row extends { id: string; path: string | null }>(row: Row, moves: Moves): Row {
  const move = row.path === null ? undefined : moves.get(row.id);
  return move ? { ...row, path: move.to } : row;
}

/** By the path at which an access copy was first put, its blob, if `commit` still has that under any name. */
export async function copiesStillHeld(repository: Repository, commit: string): Promise<Map<string, string>> {
  const held = new Set((await repository.list(commit)).map(({ oid }) => oid));
  const blobs = new Map<string, string>();
  for await (const { changes } of repository.history(null, commit, "store/access"))
    for (const { path, oid, status } of changes)
      if (status === "added" && held.has(oid) && !blobs.has(path)) blobs.set(path, oid);
  return blobs;
}
