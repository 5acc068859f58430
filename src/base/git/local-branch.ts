import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CarrelError } from "../core/errors.ts";
import type { WorkTree } from "./leftovers.ts";
import { gitFailure } from "./process.ts";
import type { Repository } from "./repository.ts";
import { hasUnfinishedMove, moveWorkTree, takeBackUnfinishedMove } from "./work-tree-move.ts";

export interface Swap {
  branch: string;
  from: string | null;
  /** Null deletes the branch. */
  to: string | null;
  /** A ref that is set to `to` in the same transaction. */
  follower?: string;
}

/** Compare-and-swap on a branch of this folder. If it is checked out, the files move with it. */
export async function swapLocalBranch(repository: Repository, swap: Swap): Promise<boolean> {
  const { branch, from, to, follower } = swap;
  const ref = `refs/heads/${branch}`;
  const dir = await workTreeOn(repository, ref);
  if (dir) return swapCheckedOut({ repository, dir }, swap);
  const update =
    to === null ? `delete ${ref} ${from}` : from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`;
  const args = ["update-ref", "-m", "carrel", "--stdin"];
  const input = `start\n${update}\n${follower ? `update ${follower} ${to}\n` : ""}commit\n`;
  const result = await repository.run({ args, input });
  if (result.ok) return true;
  if (/but expected/.test(result.stderr) || (await repository.resolve(ref)) !== from) return false;
  throw gitFailure(args, result.stderr);
}

/** Clears away what a move of `main` that was cut short has left in its folder, before that slips into a commit of hers. */
export async function tidyWorkTree(repository: Repository): Promise<void> {
  const dir = hasUnfinishedMove(repository) && (await workTreeOn(repository, "refs/heads/main"));
  if (dir) await takeBackUnfinishedMove({ repository, dir }, "main");
}

async function swapCheckedOut(tree: WorkTree, { branch, from, to, follower }: Swap): Promise<boolean> {
  const { repository, dir } = tree;
  if (!to || (from && !(await repository.isAncestor(from, to)))) {
    if ((await repository.resolve(`refs/heads/${branch}`)) !== from) return false;
    throw new CarrelError(
      "conflict",
      `The branch "${branch}" is checked out in ${dir}, so Carrel cannot replace or remove it.`,
      'Run "git switch main" there, then try again.',
    );
  }
  const moved = await moveWorkTree(tree, { branch, from, to });
  if (moved && follower) await repository.git(["update-ref", follower, to]);
  return moved;
}

async function workTreeOn(repository: Repository, ref: string): Promise<string | null> {
  const head = readFileSync(join(repository.gitDir, "HEAD"), "utf8").trim();
  if (!repository.bare && head === `ref: ${ref}`) return repository.dir;
  if (!["worktrees", "reftable"].some((name) => existsSync(join(repository.commonDir, name)))) return null;
  const args = ["worktree", "list", "--porcelain", "-z"];
  const entries = (await repository.output({ args })).split("\0\0");
  const fields = entries.map((entry) => entry.split("\0")).find((entry) => entry.includes(`branch ${ref}`));
  const path = fields?.[0]?.slice("worktree ".length);
  return path && existsSync(path) ? path : null;
}
