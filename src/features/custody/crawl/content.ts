import { sha256 } from "../../../base/core/hash.ts";
import { forgetLfsObject, type LfsPointer, lfsPointerIn, localLfsObject } from "../../../base/git/lfs.ts";
import { quoteGit } from "../../../base/git/process.ts";
import type { Repository } from "../../../base/git/repository.ts";

/** Git LFS tells these apart in words alone. Any other failure says nothing about the file. */
const NOT_AT_HOME = /Object does not exist|\[404\]|remote missing object/i;
const OTHER_BYTES = /expected OID|has an invalid hash/i;

/** `lost` and `corrupt` are faults of storage, which no commit made. */
export type ContentCheck =
  | { state: "whole" | "altered" }
  | { state: "lost" | "corrupt"; store: "git" | "Git LFS" }
  | { state: "unchecked"; why: string };

/** The SHA-256 of what a blob is or stands for, with no download from Git LFS. */
export async function claimedHash(repository: Repository, oid: string): Promise<string | null> {
  const blob = await repository.readBlob(oid);
  return blob && (lfsPointerIn(blob)?.sha256 ?? sha256(blob));
}

/** Hashes the bytes themselves. A right pointer proves nothing about the large file behind it. */
export async function checkContent(repository: Repository, oid: string, id: string): Promise<ContentCheck> {
  const blob = await repository.readBlob(oid);
  if (!blob) return { state: "lost", store: "git" };
  if (sha256(blob) === id) return { state: "whole" };
  const pointer = lfsPointerIn(blob);
  return pointer?.sha256 === id ? readLarge(repository, pointer, blob) : { state: "altered" };
}

async function readLarge(repository: Repository, pointer: LfsPointer, blob: Buffer): Promise<ContentCheck> {
  const store = "Git LFS";
  const judged = (content: Buffer): ContentCheck =>
    sha256(content) === pointer.sha256 ? { state: "whole" } : { state: "corrupt", store };
  const local = localLfsObject(repository, pointer);
  if (!(await repository.origin())) return local ? judged(local) : { state: "lost", store };
  if (local) {
    const why = `This machine's copy in Git LFS is damaged. Delete the file ${pointer.sha256} under .git/lfs/objects, and crawl again.`;
    return judged(local).state === "whole" ? { state: "whole" } : { state: "unchecked", why };
  }
  const { ok, stdout, stderr } = await repository.run({
    args: ["lfs", "smudge"],
    input: blob,
    env: { GIT_LFS_SKIP_SMUDGE: "0", LC_ALL: "C" },
    config: ["lfs.fetchinclude=", "lfs.fetchexclude=", "lfs.skipdownloaderrors=false"],
    network: true,
  });
  // If the download were kept, later crawls would check this machine's copy and never again the home's.
  forgetLfsObject(repository, pointer);
  if (ok && !lfsPointerIn(stdout)) return judged(stdout);
  if (NOT_AT_HOME.test(stderr)) return { state: "lost", store };
  if (OTHER_BYTES.test(stderr)) return { state: "corrupt", store };
  return { state: "unchecked", why: `It could not be fetched from Git LFS: ${quoteGit(stderr)}` };
}
