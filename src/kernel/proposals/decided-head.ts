import type { Forge, Pull } from "../../base/forge/forge.ts";
import type { Change } from "../../base/git/repository.ts";
import type { Library } from "../library/library.ts";
import type { Proposal } from "../record/rows.ts";
import { branchOf } from "./contents.ts";

/** The head that a pull request had when it was closed. Gitea's API goes on following the branch; its ref stops. */
export async function frozenHead({ repository, forge }: Library, pull: Pull): Promise<string> {
  if (forge?.kind !== "gitea") return pull.head;
  const listed = await repository.git(["ls-remote", "origin", `refs/pull/${pull.number}/head`]);
  return /^\w+/.exec(listed)?.[0] ?? pull.head;
}

/** The pull request by which a proposal was merged, which need not be the last one that the record knows. */
export async function mergedPull(forge: Forge, { number, pull }: Proposal): Promise<Pull | null> {
  const known = pull ? await forge.pull(pull) : null;
  if (known?.merged) return known;
  return (await forge.pullsFrom(branchOf(number))).find(({ merged }) => merged) ?? known;
}

/**
 * The head that was merged, or null if none fits. The forge's word is held against git, since a push can land at the
 * same moment. Given `from`, merging the head must account for the whole landing; without it, `to` must hold the head.
 */
export async function mergedHead(
  library: Library,
  pull: Pull,
  to: string,
  from?: string,
): Promise<string | null> {
  const { repository, home } = library;
  const listing = (changes: Change[] | null): string => JSON.stringify(changes);
  const landed = listing(from ? await repository.changes(from, to) : []);
  for (const tip of new Set([pull.head, await frozenHead(library, pull)])) {
    if (!(await home.fetchCommit(tip, `refs/pull/${pull.number}/head`))) continue;
    const line: string[] = [];
    for await (const { commit } of repository.history(from ?? `${to}^`, tip)) line.unshift(commit);
    for (const head of line.length > 0 ? line : [tip])
      if (listing(await repository.mergeTree(from ?? to, head)) === landed) return head;
  }
  return null;
}
