import type { Forge, Movement } from "../../base/forge/forge.ts";
import type { Permissions } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { Proposal } from "../record/rows.ts";
import { type Alteration, alterationsOn, differencesOn, personsCommits } from "./alterations.ts";
import { branchOf } from "./contents.ts";
import { imitationsOn } from "./imitations.ts";
import { approversOf } from "./two-person.ts";

/** A proposal's head that people have changed. */
export interface ChangedHead {
  head: string;
  alterations: Alteration[];
  /** Who pushed, as the forge logged it. Empty when it does not say. */
  by: string[];
  /** `own`: administrators made all of it. `approved`: one of them has approved it since. */
  standing: "own" | "approved" | "unapproved";
}

export async function changedHead(
  library: Library,
  { forge, permissions }: { forge: Forge; permissions: Permissions },
  proposal: Proposal,
  head: string,
): Promise<ChangedHead | null> {
  const branch = branchOf(proposal.number);
  const differences = await differencesOn(library, proposal, head);
  const imitations = differences.some(({ excusable }) => excusable)
    ? await imitationsOn(library, { forge, permissions }, branch, head)
    : [];
  const alterations = differences.filter(({ excusable }) => !excusable || imitations.length > 0);
  if (alterations.length === 0) return null;
  const commits = await personsCommits(library, head, imitations);
  const sound = await lastSound(library, proposal, { head, alterations }, commits[0]?.parents[0] ?? head);
  const pushes = await pushesSince(forge, branch, sound.commit, head);
  const pushers = pushes.flatMap(({ by, after }) =>
    by && (!by.bot || commits.some(({ commit }) => commit === after)) ? by : [],
  );
  const change = { head, alterations, by: [...new Set(pushers.map(({ login }) => login))] };
  const administrators = await Promise.all(
    pushers.map((account) => permissions.administrator(permissions.actorOf(account))),
  );
  if (sound.isHead) return { ...change, standing: "approved" };
  const isOwn =
    sound.isProven && imitations.length === 0 && pushers.length > 0 && !administrators.includes(null);
  return { ...change, standing: isOwn ? "own" : "unapproved" };
}

/**
 * The commit after which changes must be accounted for: the last that an administrator approved, or else `commit`,
 * the last before any person's. `isHead` says that she approved all that is altered, and Carrel has only built on it.
 */
async function lastSound(
  library: Library,
  proposal: Proposal,
  { head, alterations }: Pick<ChangedHead, "head" | "alterations">,
  commit: string,
): Promise<{ commit: string; isProven: boolean; isHead: boolean }> {
  const { repository, main } = library;
  const line: string[] = [];
  for await (const made of repository.history(main.commit, head)) line.push(made.commit);
  const approved = line.findLast((candidate) => approversOf(library, candidate).length > 0);
  if (approved) {
    const since = new Set((await repository.changes(approved, head)).map(({ path }) => path));
    const isHead = alterations.every(({ path }) => !since.has(path));
    return { commit: isHead ? commit : approved, isProven: true, isHead };
  }
  const isProven = line.includes(commit) && (await alterationsOn(library, proposal, commit)).length === 0;
  return { commit, isProven, isHead: false };
}

/** Git's author and committer prove nothing, so the forge's log is read. None unless it reaches the head, and names all. */
async function pushesSince(forge: Forge, branch: string, from: string, head: string): Promise<Movement[]> {
  const logged = await forge.movements(from, branch);
  const newest = logged.findIndex(({ after }) => after === head);
  const pushes = newest === -1 ? [] : logged.slice(newest).filter(({ after }) => after !== from);
  return pushes.every(({ by }) => by) ? pushes : [];
}
