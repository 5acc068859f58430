import { readJson } from "../../base/core/hash.ts";
import type { Forge } from "../../base/forge/forge.ts";
import type { Permissions } from "../library/administrator.ts";
import { CaseFile, isCasePath } from "../library/case-file.ts";
import type { Library } from "../library/library.ts";
import { changedHead } from "./changed-head.ts";
import { proposalOn } from "./contents.ts";
import { mergedHead, mergedPull } from "./decided-head.ts";
import { isDropped } from "./decisions.ts";

export type Unwanted = "changed" | "dropped";

/**
 * Why an administrator's merge is not yet her word for all that it brought: someone else had changed the proposal, or
 * it still held something that she had dropped. A dropped edge does not count, since it is set aside by itself.
 */
export async function unwantedIn(
  library: Library,
  link: { forge: Forge; permissions: Permissions },
  { from, to, pull: number }: { from: string; to: string; pull: number | null },
): Promise<Unwanted | null> {
  const { repository, state } = library;
  const cases: CaseFile[] = [];
  for (const { path, oid, status } of await repository.changes(from, to, "proposals")) {
    const landed =
      status === "added" && isCasePath(path) && readJson(await repository.readBlob(oid), CaseFile);
    if (landed) cases.push(landed);
  }
  const items = state.items.among(cases.flatMap((landed) => landed.items));
  if (items.some((item) => isDropped(item) && !item.key.startsWith("edge:"))) return "dropped";

  const named = number ? await link.forge.pull(number) : null;
  const proposals = named ? [proposalOn(named.branch)] : cases.map(({ proposal }) => proposal);
  for (const proposal of state.proposals.among(proposals.map(String))) {
    const pull = named ?? (await mergedPull(link.forge, proposal));
    if (!pull?.merged) continue;
    // Where no head accounts for the landing, what landed is judged in its place.
    const head = (await mergedHead(library, pull, to, from)) ?? to;
    if ((await changedHead(library, link, proposal, head))?.standing === "unapproved") return "changed";
  }
  return null;
}

export function unwantedWarning(unwanted: Unwanted, ratify: string): string {
  const what = {
    changed:
      "Someone else had changed the proposal that was merged, and no administrator had approved that change.",
    dropped: "The proposal that was merged still held something that had been dropped from it.",
  }[unwanted];
  return (
    `${what} So the merge and all after it are not in force, and proposals wait; conversation goes on. ` +
    `If you have read what was merged and want all of it, ${ratify}. If not, revert it, and ratify the commit of the revert.`
  );
}
