import type { Repository } from "../../../base/git/repository.ts";
import { manifestEntryAt, readManifestEntry } from "../../../kernel/library/manifest.ts";
import { type Damage, gitLog, lastChange } from "./damage.ts";
import type { Survey } from "./survey.ts";

/** Masters that were deleted together with their manifest entries, which only the history of `main` can tell of. */
export async function deletedWithEntries(
  repository: Repository,
  { commit: tip, tree, listed }: Survey,
): Promise<Damage[]> {
  const deletions = ["--first-parent", "--diff-merges=first-parent", "--diff-filter=D", "--no-renames"];
  const log = await gitLog(repository, tip, "manifest/files", [...deletions, "--name-only", "--format=%P"]);
  const damage = new Map<string, Damage>();
  let before = "";
  for (const line of log.split("\n").filter(Boolean)) {
    const entry = manifestEntryAt(line);
    if (!line.includes("/")) [before = ""] = line.split(" ");
    if (!entry || tree.has(line) || damage.has(entry.id)) continue;
    const file = readManifestEntry({ kind: "files", id: entry.id }, await repository.read(before, line));
    const change = file?.path && !tree.has(file.path) && (await lastChange(repository, tip, line));
    if (!file?.path || !change) continue;
    const { commit, author, day } = change;
    const message =
      `The master of ${file.name}, at ${file.path}, is missing, and so is its manifest entry. ` +
      `Commit ${commit.slice(0, 12)} by ${author} deleted them on ${day}. To undo that commit, run: git revert ${commit.slice(0, 12)}`;
    damage.set(file.id, { kind: "missing", path: file.path, sha256: file.id, commit, author, message });
  }
  for (const { id } of listed) damage.delete(id);
  return [...damage.values()];
}
