import { type LfsPointer, lfsPointerIn, POINTER_BYTES } from "./lfs.ts";
import type { Repository } from "./repository.ts";

/** All the history of `tips`, less that of `known`. Each is a commit that the repository has. */
export interface Reach {
  tips: string[];
  known: string[];
}

/** Downloads what a partial clone lacks of that history, in one request. */
export async function fillIn(repository: Repository, reach: Reach): Promise<void> {
  if (!repository.partial) return;
  const objects = await objectsIn(repository, reach);
  await repository.prefetch(objects.filter((line) => line.startsWith("?")).map((line) => line.slice(1)));
}

/** Every file in that history that stands for one in Git LFS, at whatever path and in whatever commit. */
export async function largeFilesIn(
  repository: Repository,
  reach: Reach,
): Promise<{ pointer: LfsPointer; blob: Buffer }[]> {
  await fillIn(repository, reach);
  const objects = (await objectsIn(repository, reach)).filter((line) => !line.startsWith("?"));
  const sizes = await repository.git(["cat-file", "--batch-check", "--buffer"], { input: lines(objects) });
  const found: { pointer: LfsPointer; blob: Buffer }[] = [];
  for (const [, oid = "", size] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) {
    const blob = Number(size) < POINTER_BYTES ? await repository.readBlob(oid) : null;
    const pointer = blob && lfsPointerIn(blob);
    if (blob && pointer) found.push({ pointer, blob });
  }
  return found;
}

/** The ids of all objects in that history. One that this clone lacks has `?` before its id. */
async function objectsIn(repository: Repository, { tips, known }: Reach): Promise<string[]> {
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin"];
  const input = lines([...tips, ...known.map((commit) => `^${commit}`)]);
  return (await repository.output({ args, input })).split("\n").filter(Boolean);
}

function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join("");
}
