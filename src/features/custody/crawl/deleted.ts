import { outputOf } from "../../../base/git/process.ts";
import type { Repository } from "../../../base/git/repository.ts";
import { manifestEntryAt, readManifestEntry } from "../../../kernel/library/manifest.ts";
import { type Damage, lastChange } from "./damage.ts";
import type { Survey } from "./survey.ts";

/** Masters that were deleted together with their manifest entries, which only the history of `main` can tell of. */
export async function deletedWithEntries(
  repository: Repository,
  { commit: tip, tree }: Survey,
): Promise<Damage[]> {
  const deletions = ["--first-parent", "--diff-merges=first-parent", "--diff-filter=D", "--no-renames"];
  const args = [
    "log",
    ...deletions,
    "--no-show-signature",
    "--name-only",
    "--format=%P",
    tip,
    "--",
    "manifest/files",
  ];
  const lines = outputOf(args, await repository.run({ args, config: ["log.follow=false"] })).split("\n");
  const damage = new Map<string, Damage>();
  let before = "";
  for (const line of lines.filter(Boolean)) {
    const entry = manifestEntryAt(line);
    if (!line.includes("/")) [before = ""] = line.split(" ");
    if (!entry || tree.has(line) || damage.has(entry.id)) continue;
    const file = readManifestEntry({ kind: "files", id: entry.id }, await repository.read(before, line));
    const touch = file?.path && !tree.has(file.path) && (await lastChange(repository, tip, line));
    if (!file?.path || !touch) continue;
    const { commit, author, day } = touch;
    const message =
      `The master of ${file.name}, at ${file.path}, is missing, and so is its manifest entry. ` +
      `Commit ${commit.slice(0, 12)} by ${author} deleted them on ${day}. To undo that commit, run: git revert ${commit.slice(0, 12)}`;
    damage.set(file.id, { kind: "missing", path: file.path, sha256: file.id, commit, author, message });
  }
  return [...damage.values()];
}
