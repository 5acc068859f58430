import type { Repository, TreeFile } from "../../../base/git/repository.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { INBOX } from "../../holdings/intake/inbox.ts";
import { checkContent, claimedHash } from "./content.ts";
import { committedDamage, type Damage, lastIntactAt } from "./damage.ts";
import { inventoryOf, isClutter, type Listed } from "./inventory.ts";

export interface Survey {
  commit: string;
  listed: Listed[];
  /** How many of them were hashed. */
  hashed: number;
  damage: Damage[];
  /** Files whose bytes could not be had, for a cause that says nothing about them. */
  unchecked: { sha256: string; path: string; message: string }[];
  tree: ReadonlyMap<string, TreeFile>;
}

export interface Coverage {
  /** Which files to hash. Whether each is where it should be is always looked at, since that needs no download. */
  covers(file: Listed): boolean;
  progress?(message: string): void;
  signal?: AbortSignal | undefined;
}

/** Hashes every file against the manifest, and records nothing. A file that cannot be fetched counts as missing. */
export async function surveyFiles(library: Library): Promise<Damage[]> {
  const { damage, unchecked } = await survey(library, { covers: () => true });
  return [...damage, ...unchecked.map((file): Damage => ({ kind: "missing", ...file }))];
}

/** Looks at `main` as the home has it, approved or not: that is what a clone or a backup would get. */
export async function survey({ repository, home, main }: Library, coverage: Coverage): Promise<Survey> {
  const range = { approved: main.commit, tip: home.tip("main") ?? main.commit };
  const { listed, secondCopies, unreadable } = await inventoryOf(repository, range.approved, range.tip);
  const tree = new Map((await repository.list(range.tip)).map((file) => [file.path, file]));
  const known = new Set([...secondCopies, ...listed.map(({ path }) => path)]);
  const unlisted = [...tree.values()].filter(({ path, mode }) => !known.has(path) && mode.startsWith("100"));
  const untracked = await hashesOf(repository, unlisted.filter(belongsInManifest));
  const byHash = new Map([...untracked].map(([file, hash]) => [hash, file]));
  const others = [...unlisted, ...[...secondCopies].flatMap((copy) => tree.get(copy) ?? [])];
  const damage: Damage[] = [];
  const present: [Listed, TreeFile][] = [];

  for (const file of listed) {
    const { id, path, label } = file;
    const here = tree.get(path);
    if (here) {
      if (coverage.covers(file)) present.push([file, here]);
      continue;
    }
    const moved = byHash.get(id) ?? (await sameBlob(repository, Object.values(range), file, others));
    if (!moved) {
      damage.push(await committedDamage(repository, range, "missing", file));
      continue;
    }
    untracked.delete(moved);
    const message = `${label} has moved from ${path} to ${moved.path}.`;
    damage.push({ kind: "moved", path, to: moved.path, sha256: id, message });
    if (coverage.covers(file)) present.push([{ ...file, path: moved.path }, moved]);
  }
  for (const [{ path }, sha256] of untracked)
    damage.push({ kind: "untracked", path, sha256, message: `The manifest does not list ${path}.` });
  for (const path of unreadable) {
    const entry = { id: null, path, entry: path, label: "A manifest entry that can no longer be read" };
    damage.push(await committedDamage(repository, range, "altered", entry));
  }

  const unchecked: Survey["unchecked"] = [];
  await repository.prefetch(present.map(([, { oid }]) => oid));
  for (const [place, [file, { oid }]] of present.entries()) {
    coverage.signal?.throwIfAborted();
    if (place % 500 === 499) coverage.progress?.(`Hashed ${place + 1} of ${present.length} files`);
    const { id: sha256, path, label } = file;
    const reading = await checkContent(repository, oid, sha256);
    if (reading.state === "altered") damage.push(await committedDamage(repository, range, "altered", file));
    if (reading.state === "unchecked")
      unchecked.push({ sha256, path, message: `${label}, at ${path}, was not checked. ${reading.why}` });
    if ("store" in reading) {
      const isLost = reading.state === "lost";
      const message = `${label}, at ${path}, ${isLost ? "is missing from" : "is damaged in"} ${reading.store}. No commit did this. Restore it from a backup.`;
      damage.push({ kind: isLost ? "missing" : "altered", path, sha256, message });
    }
  }
  return { commit: range.tip, listed, hashed: present.length - unchecked.length, damage, unchecked, tree };
}

/** Files in the inbox get a proposal of their own. A folder's README and what file browsers leave are not holdings. */
function belongsInManifest({ path }: TreeFile): boolean {
  return (
    path.startsWith("store/") &&
    !path.startsWith(INBOX) &&
    !/^store\/((masters|access|quarantine)\/)?README\.md$/.test(path) &&
    !isClutter(path)
  );
}

async function hashesOf(repository: Repository, files: TreeFile[]): Promise<Map<TreeFile, string | null>> {
  await repository.prefetch(files.map(({ oid }) => oid));
  const hashes = new Map<TreeFile, string | null>();
  for (const file of files) hashes.set(file, await claimedHash(repository, file.oid));
  return hashes;
}

/** Finds a file that has left the store by git's own id for it, so that the rest of `main` need not be read. */
async function sameBlob(
  repository: Repository,
  tips: string[],
  { id, path, entry }: Listed,
  others: TreeFile[],
): Promise<TreeFile | null> {
  const whole = await lastIntactAt(repository, tips, entry);
  const [was] = whole ? await repository.list(whole, path) : [];
  const twin = others.find(({ oid }) => oid === was?.oid);
  return twin && (await claimedHash(repository, twin.oid)) === id ? twin : null;
}
