import { hashShards, numberedPath } from "../../base/core/shards.ts";

export const RECORD_BRANCH = "record";

export function entryPath(number: number): string {
  return numberedPath("log", number, "json");
}

export function turnNumber(turn: string): number {
  return Number(turn.slice(1));
}

export function turnPath(turn: string): string {
  return numberedPath("transcript", turnNumber(turn), "md");
}

/** Everything under calls/ is named by its own SHA-256, and so is stored once. */
export function manifestPath(hash: string): string {
  return `calls/manifests/${hashShards(hash, 2)}/${hash}.json`;
}

export function blobPath(hash: string): string {
  return `calls/blobs/${hashShards(hash, 2)}/${hash}.txt`;
}

export function picturePath(hash: string): string {
  return `calls/blobs/${hashShards(hash, 2)}/${hash}.png`;
}

export function responsePath(hash: string): string {
  return `calls/responses/${hashShards(hash, 2)}/${hash}.json`;
}

/** The record only adds, so each version of a granted draft is a file of its own. */
export function draftPath(name: string, version: number): string {
  return `drafts/${name}.${version}.md`;
}
