import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { CarrelError } from "../core/errors.ts";
import { MOVE_NOTE } from "./git-locks.ts";
import { clearWay, removeLeftovers, type WorkTree } from "./leftovers.ts";
import { withLock } from "./pid-lock.ts";
import { type GitResult, gitFailure, quoteGit } from "./process.ts";
import type { Repository } from "./repository.ts";

const MERGE = [
  "merge",
  "--ff-only",
  "--quiet",
  "--no-autostash",
  "--no-verify-signatures",
  "--no-overwrite-ignore",
];

/** Git says these before it touches a file. */
const IN_THE_WAY = /would be (overwritten|removed)|would lose|not concluded|unmerged files/;

interface Move {
  branch: string;
  from: string | null;
  to: string;
}

/**
 * Moves a checked-out branch forward with its files: moving the ref alone would make her next commit undo this one.
 * False when the branch is no longer at `from`.
 *
 * Git writes the files, then the index, then the ref, and a kill or a full disk can stop it anywhere. So each move is
 * noted beforehand, and one that did not reach the ref is taken back, at once or by the next process.
 */
export function moveWorkTree(tree: WorkTree, move: Move): Promise<boolean> {
  const { repository } = tree;
  return withLock(repository.privatePath("work-tree.pid"), async () => {
    await takeBack(tree, move.branch);
    if ((await tipOf(tree, move.branch)) !== move.from) return false;
    writeFileSync(notePath(repository), `${move.branch} ${move.from ?? ""} ${move.to}`);
    const { ok, stderr } = await merge(tree, move);
    if (ok || IN_THE_WAY.test(stderr)) rmSync(notePath(repository));
    // If this fails too, the note stays.
    else await takeBack(tree, move.branch).catch(() => {});
    if (ok) return true;
    if ((await tipOf(tree, move.branch)) !== move.from) return false;
    throw IN_THE_WAY.test(stderr) ? inTheWay(tree, move, stderr) : gitFailure(MERGE, stderr);
  });
}

export function hasUnfinishedMove(repository: Repository): boolean {
  return existsSync(notePath(repository));
}

export function takeBackUnfinishedMove(tree: WorkTree, branch: string): Promise<void> {
  return withLock(tree.repository.privatePath("work-tree.pid"), () => takeBack(tree, branch));
}

async function takeBack(tree: WorkTree, branch: string): Promise<void> {
  const { repository, dir } = tree;
  if (!hasUnfinishedMove(repository)) return;
  const note = notePath(repository);
  const [noted, from, to = ""] = readFileSync(note, "utf8").split(" ");
  if (noted === branch && (await repository.resolve(to))) {
    // Taking the index's lock waits for a git that has outlived the process which started it.
    await repository.run({ cwd: dir, args: ["update-index", "--force-write-index"] });
    const head = await tipOf(tree, branch);
    if (!head || !(await repository.isAncestor(to, head))) {
      const sinceMs = statSync(note).mtimeMs;
      const paths = new Set((await repository.changes(from || null, to)).map(({ path }) => path));
      await removeLeftovers(tree, { head, to, paths, sinceMs });
      // That git may have moved the ref meanwhile, and then the files must follow it.
      if (head && (await tipOf(tree, branch)) === to)
        await removeLeftovers(tree, { head: to, to: head, paths, sinceMs });
    }
  }
  rmSync(note);
}

async function merge(tree: WorkTree, { branch, from, to }: Move): Promise<GitResult> {
  const { repository, dir } = tree;
  const config = [`branch.${branch}.mergeOptions=`];
  // A clone may have to download what it checks out.
  const network = (await repository.origin()) !== null;
  const attempt = (): Promise<GitResult> =>
    repository.run({ cwd: dir, args: [...MERGE, to], config, network });
  const result = await attempt();
  const isBlocked = /would be overwritten/.test(result.stderr) && (await tipOf(tree, branch)) === from;
  return isBlocked && (await clearWay(tree, from, to)) ? attempt() : result;
}

function inTheWay({ dir }: WorkTree, { branch }: Move, stderr: string): CarrelError {
  const files = [...stderr.matchAll(/^\t(.+)$/gm)].map(([, path]) => path).join(", ");
  return new CarrelError(
    "conflict",
    `Uncommitted work in ${dir} is in the way of updating "${branch}": ${files ? `${files}.` : quoteGit(stderr)}`,
    "Nothing was changed. Commit it or move it elsewhere, then try again.",
  );
}

function tipOf({ repository }: WorkTree, branch: string): Promise<string | null> {
  return repository.resolve(`refs/heads/${branch}`);
}

function notePath(repository: Repository): string {
  return repository.privatePath(MOVE_NOTE);
}
