import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { hashShards } from "../core/shards.ts";
import { quoteGit } from "./process.ts";
import type { Repository } from "./repository.ts";

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;
export const POINTER_BYTES = 200;

/** What git holds in place of a large file. */
export interface LfsPointer {
  sha256: string;
  bytes: number;
}

/** A repository on this machine, as a place where large files lie. */
type Store = Pick<Repository, "commonDir">;

export function lfsPointerIn(blob: Buffer): LfsPointer | null {
  const [, hash, size] = (blob.length < POINTER_BYTES && POINTER.exec(blob.toString())) || [];
  return hash ? { sha256: hash, bytes: Number(size) } : null;
}

export async function hasLfs(repository: Repository): Promise<boolean> {
  return (await repository.run({ args: ["lfs", "version"] })).ok;
}

function objectPath({ commonDir }: Store, hash: string): string {
  return join(commonDir, "lfs", "objects", hashShards(hash, 2), hash);
}

/** Null when this machine does not have it. It is not verified. */
export function localLfsObject(store: Store, { sha256: hash }: LfsPointer): Buffer | null {
  const path = objectPath(store, hash);
  return existsSync(path) ? readFileSync(path) : null;
}

/** Only for an object that has just been downloaded, and so is safe at the library's home. */
export function forgetLfsObject(repository: Repository, { sha256: hash }: LfsPointer): void {
  rmSync(objectPath(repository, hash), { force: true });
}

/** Returns its hash. */
export function writeLfsObject(store: Store, content: Buffer): string {
  const hash = sha256(content);
  const path = objectPath(store, hash);
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, path);
  return hash;
}

/** Keeps a file in Git LFS, here and at the library's home, and only then returns the pointer to commit. */
export async function storeInLfs(repository: Repository, content: Buffer): Promise<Buffer> {
  const hash = writeLfsObject(repository, content);
  // Without the filter, her folder would show the pointer in place of the file.
  if (!repository.bare)
    await lfs(repository, "set up Git LFS in the library", ["install", "--local", "--skip-repo"]);
  if (await repository.origin())
    await lfs(repository, "send a large file", ["push", "--object-id", "origin", hash]);
  return Buffer.from(
    `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${content.length}\n`,
  );
}

/** The file that a blob is, or stands for. A large one is downloaded if need be. */
export async function behindLfs(repository: Repository, blob: Buffer): Promise<Buffer> {
  const pointer = lfsPointerIn(blob);
  if (!pointer) return blob;
  const content =
    localLfsObject(repository, pointer) ?? (await lfs(repository, "fetch a large file", ["smudge"], blob));
  if (sha256(content) === pointer.sha256) return content;
  throw new CarrelError(
    "git-failed",
    `The large file ${pointer.sha256} is missing from Git LFS, or damaged.`,
    "Add the original again.",
  );
}

/** Sends every large file of these commits to a new home. */
export async function sendLfsObjects(repository: Repository, url: string, commits: string[]): Promise<void> {
  if (existsSync(join(repository.commonDir, "lfs", "objects")))
    await lfs(repository, "send the large files", ["push", "--all", url, ...commits]);
}

async function lfs(repository: Repository, doing: string, args: string[], input?: Buffer): Promise<Buffer> {
  const env = { GIT_LFS_SKIP_SMUDGE: "0" };
  const { ok, stdout, stderr } = await repository.run({ args: ["lfs", ...args], input, env, network: true });
  if (ok) return stdout;
  throw new CarrelError(
    "git-failed",
    `Carrel could not ${doing}: ${quoteGit(stderr || stdout.toString())}`,
    "Check that Git LFS (https://git-lfs.com) is installed, and that the repository has LFS storage left.",
  );
}
