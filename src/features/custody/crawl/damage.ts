import { outputOf } from "../../../base/git/process.ts";
import type { Repository } from "../../../base/git/repository.ts";
import { restoringCommand } from "../../../base/git/restoring.ts";
import type { Listed } from "./inventory.ts";

export interface Damage {
  kind: "moved" | "untracked" | "altered" | "missing";
  /** Where the manifest says that the file is; for an untracked one, where it lies. */
  path: string;
  /** Plain text. */
  message: string;
  /** The SHA-256 that the file should have, or that an untracked one has. Null when it is not known. */
  sha256: string | null;
  /** Where a moved file now lies. */
  to?: string;
  /** The commit that altered or deleted it. Absent when the fault is in storage. */
  commit?: string;
  author?: string;
  /** Only for harm in this folder that is not committed: the line that undoes it. */
  restore?: string;
}

/** The log of one path, whatever her own git settings say about signatures and renames. */
export async function gitLog(
  repository: Repository,
  tip: string,
  path: string,
  options: string[],
): Promise<string> {
  const args = ["log", "--no-show-signature", ...options, tip, "--", path];
  return outputOf(args, await repository.run({ args, config: ["log.follow=false"] }));
}

/** The last commit to change a path. Behind a merge, that is the commit that was merged. */
export async function lastChange(
  repository: Repository,
  tip: string,
  path: string,
): Promise<{ commit: string; author: string; day: string } | null> {
  const output = await gitLog(repository, tip, path, ["-1", "--encoding=UTF-8", "--format=%H%x00%an%x00%as"]);
  const [commit, author = "", day = ""] = output.trim().split("\0");
  return commit ? { commit, author, day } : null;
}

/** A file that a commit changed or deleted: who did it, and the line that undoes it. */
export async function committedDamage(
  repository: Repository,
  { approved, tip }: { approved: string; tip: string },
  kind: "altered" | "missing",
  { path, label, entry, id }: Pick<Listed, "path" | "label" | "entry"> & { id: string | null },
): Promise<Damage> {
  const change = await lastChange(repository, tip, path);
  const opening = `${label}, at ${path}, ${kind === "altered" ? "was altered" : "is missing"}.`;
  if (!change) return { kind, path, sha256: id, message: `${opening} No commit of main ever held it.` };
  const { commit, author, day } = change;
  const whole = await lastIntactAt(repository, [approved, tip], entry);
  const message = [
    opening,
    `Commit ${commit.slice(0, 12)} by ${author} ${kind === "altered" ? "changed" : "deleted"} it on ${day}.`,
    !(await repository.isAncestor(commit, approved)) && "No administrator has approved that commit.",
    whole &&
      whole !== commit &&
      `To put it back, run this and commit: ${restoringCommand(whole.slice(0, 12), path)}`,
  ];
  return { kind, path, sha256: id, commit, author, message: message.filter(Boolean).join(" ") };
}

/** The commit that brought a manifest entry, at which its file was as the entry says. */
export async function lastIntactAt(
  repository: Repository,
  tips: string[],
  entry: string,
): Promise<string | null> {
  for (const tip of new Set(tips)) {
    const added: string[] = [];
    for await (const { commit, changes } of repository.history(null, tip, entry))
      if (changes[0]?.status === "added") added.push(commit);
    if (added.length > 0) return added.at(-1) ?? null;
  }
  return null;
}
