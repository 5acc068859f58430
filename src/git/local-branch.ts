import { existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { withLock } from "./pid-lock.ts";
import { type GitResult, gitFailure, outputOf, quoteGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { blobId, isOid } from "./trees.ts";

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
  const workTree = await workTreeOn(repository, ref);
  if (workTree) {
    return withLock(repository.privatePath("work-tree.pid"), () => moveWorkTree(repository, workTree, swap));
  }
  const update =
    to === null ? `delete ${ref} ${from}` : from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`;
  const args = ["update-ref", "-m", "carrel", "--stdin"];
  const input = `start\n${update}\n${follower ? `update ${follower} ${to}\n` : ""}commit\n`;
  const result = await repository.run({ args, input });
  if (result.ok) return true;
  if (/but expected/.test(result.stderr) || (await repository.resolve(ref)) !== from) return false;
  throw gitFailure(args, result.stderr);
}

async function workTreeOn(repository: Repository, ref: string): Promise<string | null> {
  const head = readFileSync(join(repository.gitDir, "HEAD"), "utf8").trim();
  if (!repository.bare && head === `ref: ${ref}`) return repository.dir;
  if (!["worktrees", "reftable"].some((name) => existsSync(join(repository.commonDir, name)))) return null;
  const args = ["worktree", "list", "--porcelain", "-z"];
  const entries = outputOf(args, await repository.run({ args })).split("\0\0");
  const fields = entries.map((entry) => entry.split("\0")).find((entry) => entry.includes(`branch ${ref}`));
  const path = fields?.[0]?.slice("worktree ".length);
  return path && existsSync(path) ? path : null;
}

/**
 * Git moves the files first and the branch second. If it is killed between the two, the files would slip into
 * her next commit; so each move is noted beforehand, and the next writer finishes one that was cut short.
 */
async function moveWorkTree(repository: Repository, workTree: string, swap: Swap): Promise<boolean> {
  const note = repository.privatePath("work-tree-move");
  const move = `${swap.branch} ${swap.from ?? ""} ${swap.to}`;
  const unfinished = existsSync(note) ? readFileSync(note, "utf8") : move;
  const [branch, from, to = ""] = unfinished.split(" ");
  if (unfinished !== move && branch === swap.branch && isOid(to)) {
    // If it can no longer be finished, it stays undone: nobody was told that it had succeeded.
    await fastForward(repository, workTree, { ...swap, from: from || null, to }).catch(() => false);
  }
  writeFileSync(note, move);
  try {
    return await fastForward(repository, workTree, swap);
  } finally {
    rmSync(note, { force: true });
  }
}

/** Moving the ref alone would make her next commit undo this one. */
async function fastForward(repository: Repository, workTree: string, swap: Swap): Promise<boolean> {
  const { branch, from, to, follower } = swap;
  const unmoved = async (): Promise<boolean> => (await repository.resolve(`refs/heads/${branch}`)) === from;
  if (!(await unmoved())) return false;
  if (!to || (from && !(await repository.isAncestor(from, to)))) {
    throw new CarrelError(
      "conflict",
      `The branch "${branch}" is checked out in ${workTree}, so Carrel cannot replace or remove it.`,
      'Run "git switch main" there, then try again.',
    );
  }
  const args = [
    "merge",
    "--ff-only",
    "--quiet",
    "--no-autostash",
    "--no-verify-signatures",
    "--no-overwrite-ignore",
    to,
  ];
  const config = [`branch.${branch}.mergeOptions=`];
  const merge = (): Promise<GitResult> =>
    repository.run({ cwd: workTree, args, config, network: repository.partial });
  let result = await merge();
  if (!result.ok && (await unmoved()) && (await stageIdentical(repository, workTree, to, result.stderr))) {
    result = await merge();
  }
  if (result.ok) {
    if (follower) await repository.git(["update-ref", follower, to]);
    return true;
  }
  if (!(await unmoved())) return false;
  if (!/would be (overwritten|removed)|would lose|not concluded|unmerged files/.test(result.stderr)) {
    throw gitFailure(args, result.stderr);
  }
  throw new CarrelError(
    "conflict",
    `Uncommitted work in ${workTree} is in the way of updating "${branch}": ${filesInTheWay(result.stderr).join(", ") || quoteGit(result.stderr)}`.replace(
      /\.?$/,
      ".",
    ),
    "Nothing was changed. Commit it or move it elsewhere, then try again.",
  );
}

/** Git refuses to overwrite a file even with the same bytes, as after an update that was cut short. */
async function stageIdentical(
  repository: Repository,
  workTree: string,
  to: string,
  stderr: string,
): Promise<boolean> {
  const paths = filesInTheWay(stderr);
  if (paths.length === 0) return false;
  const wanted = new Map((await repository.list(to, ...paths)).map((file) => [file.path, file.oid]));
  const identical = paths.every((path) => {
    const file = join(workTree, path);
    return (
      wanted.has(path) &&
      existsSync(file) &&
      lstatSync(file).isFile() &&
      blobId(readFileSync(file)) === wanted.get(path)
    );
  });
  const args = ["update-index", "--add", "-z", "--stdin"];
  return identical && (await repository.run({ cwd: workTree, args, input: `${paths.join("\0")}\0` })).ok;
}

function filesInTheWay(stderr: string): string[] {
  return [...stderr.matchAll(/^\t(.+)$/gm)].map(([, path = ""]) => path);
}
