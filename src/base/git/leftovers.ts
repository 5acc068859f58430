import { lstatSync, readFileSync, readlinkSync, rmSync, type Stats } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../core/errors.ts";
import { lfsPointerIn, localLfsObject } from "./lfs.ts";
import type { Repository } from "./repository.ts";
import { blobId } from "./trees.ts";

const DISK_BLOCK_BYTES = 512;
const NEWLINE = 0x0a;

export interface WorkTree {
  repository: Repository;
  dir: string;
}

/** How a path that a move changes stands in the work tree. `old` is as committed, `new` as the move wants it, `hers` her own edit. */
interface PathState {
  path: string;
  isCommitted: boolean;
  index: "old" | "new" | "hers";
  file: "absent" | "old" | "new" | "half-written" | "hers";
  changedMs: number;
}

/**
 * Takes back what a move to `to` had done to `paths`, in the folder and the index. It removes only files that were written
 * since `sinceMs` and hold nothing but what git has, so her own work stays.
 */
export async function removeLeftovers(
  tree: WorkTree,
  { head, to, paths, sinceMs }: { head: string | null; to: string; paths: Set<string>; sinceMs: number },
): Promise<void> {
  const states = (await statesOf(tree, head, to)).filter(
    ({ path, index }) => paths.has(path) && index !== "hers",
  );
  const written = states.filter(
    ({ file, changedMs }) => ["new", "half-written"].includes(file) && changedMs >= sinceMs,
  );
  // First, since it frees the room that the rest needs.
  for (const { path } of written) rmSync(join(tree.dir, path), { force: true });
  const staged = states.filter(({ index }) => index === "new");
  await gitOn(tree, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], staged);
  const missing = [...written, ...states.filter(({ file }) => file === "absent")];
  const restorable = missing.filter(({ isCommitted }) => isCommitted);
  await gitOn(tree, ["checkout-index", "--index", "-z", "--stdin"], restorable);
}

/**
 * Git refuses to overwrite a file even with the same bytes, or with the rest of them. This clears the way for a move if
 * only such files are in it, and otherwise changes nothing.
 */
export async function clearWay(tree: WorkTree, head: string | null, to: string): Promise<boolean> {
  const states = await statesOf(tree, head, to);
  const isHers = ({ index, file, isCommitted }: PathState): boolean =>
    index === "hers" || file === "hers" || (file === "half-written" && isCommitted);
  if (states.some(isHers)) return false;
  for (const { path, file } of states) if (file === "half-written") rmSync(join(tree.dir, path));
  const alreadyRight = states.filter(({ file }) => file === "new");
  await gitOn(tree, ["update-index", "--add", "-z", "--stdin"], alreadyRight);
  return true;
}

async function statesOf(
  { repository, dir }: WorkTree,
  head: string | null,
  to: string,
): Promise<PathState[]> {
  const blobsOf = async (commit: string | null): Promise<Map<string, string>> =>
    new Map((commit ? await repository.list(commit) : []).map(({ path, oid }) => [path, oid]));
  const [old, wanted] = [await blobsOf(head), await blobsOf(to)];
  const index = await repository.output({ cwd: dir, args: ["ls-files", "--stage", "-z"] });
  const entries = index.matchAll(/\d+ (\w+) (\d)\t([^\0]+)\0/g);
  const staged = new Map(
    [...entries].map(([, oid, stage, path]) => [path, stage === "0" ? oid : "unmerged"]),
  );

  const states: PathState[] = [];
  for (const { path } of await repository.changes(head, to)) {
    const versions = { old: old.get(path), new: wanted.get(path) };
    const stats = statsOf(join(dir, path));
    states.push({
      path,
      isCommitted: old.has(path),
      index: (["old", "new"] as const).find((name) => versions[name] === staged.get(path)) ?? "hers",
      file: stats ? await fileState(repository, contentOf(join(dir, path), stats), versions) : "absent",
      changedMs: stats?.ctimeMs ?? 0,
    });
  }
  return states;
}

async function fileState(
  repository: Repository,
  content: Buffer | null,
  versions: Record<"old" | "new", string | undefined>,
): Promise<PathState["file"]> {
  if (!content) return "hers";
  let state: PathState["file"] = "hers";
  for (const name of ["old", "new"] as const) {
    if (versions[name] === blobId(content)) return name;
    const blob = await repository.readBlob(versions[name] ?? "");
    const pointer = blob && lfsPointerIn(blob);
    const whole = (pointer && localLfsObject(repository, pointer)) || blob;
    if (whole?.equals(content)) return name;
    if (whole && isCutShort(content, whole)) state = "half-written";
  }
  return state;
}

/** A person who shortens a file leaves whole lines. A write that fails may too, but then it ends with a disk block. */
function isCutShort(content: Buffer, whole: Buffer): boolean {
  const couldBeHers = content.at(-1) === NEWLINE && content.length % DISK_BLOCK_BYTES !== 0;
  return !couldBeHers && whole.subarray(0, content.length).equals(content);
}

function statsOf(path: string): Stats | null {
  try {
    return lstatSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) return null;
    throw error;
  }
}

function contentOf(path: string, stats: Stats): Buffer | null {
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  return stats.isFile() ? readFileSync(path) : null;
}

async function gitOn({ repository, dir }: WorkTree, args: string[], states: PathState[]): Promise<void> {
  if (states.length === 0) return;
  const input = states.map(({ path }) => `${path}\0`).join("");
  await repository.output({ cwd: dir, args, input, network: true });
}
