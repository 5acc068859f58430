import { existsSync } from "node:fs";
import { outputOf } from "../../../base/git/process.ts";
import type { Repository } from "../../../base/git/repository.ts";
import { restoringCommand } from "../../../base/git/restoring.ts";
import { entryPath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";

const RECORD_FOLDERS = /^(log|transcript|calls)\//;

/** The rest of `main` is hers to edit. */
const NEVER_EDITED_ON_MAIN = ["store/masters", "store/access", "map", "seals"];

/** Carrel reads commits, but a person reads the files, so a changed one would mislead her. */
export async function checkWorkTrees(repository: Repository, report: Report): Promise<void> {
  for (const { folder, head } of await workTrees(repository)) {
    const isRecord = (await repository.list(head, entryPath(1))).length > 0;
    const scope = isRecord ? ["--untracked-files=all"] : ["--untracked-files=no", ...NEVER_EDITED_ON_MAIN];
    for (const { path, isNew } of await uncommittedIn(repository, folder, scope)) {
      if (isNew && !(isRecord && RECORD_FOLDERS.test(path))) continue;
      const message = isNew
        ? `This file in ${folder} is no part of the record. Move it away.`
        : `This file in ${folder} is not as it was committed. To put it back, run there: ${restoringCommand("HEAD", path)}`;
      report("uncommitted-change", path, message);
    }
  }
}

/** The files in a work tree that differ from its last commit. `scope` is further arguments for `git status`. */
export async function uncommittedIn(
  repository: Repository,
  folder: string,
  scope: string[],
): Promise<{ path: string; isNew: boolean }[]> {
  const args = ["status", "--porcelain", "-z", "--no-renames", ...scope];
  const status = await repository.run({ args, cwd: folder, config: ["core.fileMode=false"] });
  const lines = outputOf(args, status).split("\0").slice(0, -1);
  return lines.map((line) => ({ path: line.slice(3), isNew: /[?A]/.test(line.slice(0, 2)) }));
}

async function workTrees(repository: Repository): Promise<{ folder: string; head: string }[]> {
  const listing = await repository.git(["worktree", "list", "--porcelain", "-z"]);
  return [...listing.matchAll(/(?:^|\0)worktree ([^\0]+)\0HEAD (\w+)/g)]
    .map(([, folder = "", head = ""]) => ({ folder, head }))
    .filter(({ folder, head }) => existsSync(folder) && !/^0+$/.test(head));
}
