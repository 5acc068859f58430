import type { Account, Forge } from "../../base/forge/forge.ts";
import type { Library } from "../library/library.ts";

/** Who brought `main` from one commit to a later one, and how the forge knows. */
export interface Evidence {
  to: string;
  by: Account | null;
  evidence: "activity" | "pull-request";
  pull: number | null;
}

/** A rebase lands at most this many commits that Carrel will trace back to their pull request. */
const LONGEST_REBASE = 100;

/**
 * The forge's evidence for the landing that follows `from`, or null while it has none. `line` is the first-parent
 * commits after `from`, oldest first. Git's own author and committer fields prove nothing, and are not read.
 */
export async function evidenceFor(
  library: Library,
  forge: Forge,
  from: string,
  line: string[],
): Promise<Evidence | null> {
  // A push that created the branch brought all that is on it.
  const movements = (await forge.movements(from)).filter(({ after }) => line.includes(after));
  const movement =
    movements.findLast(({ before }) => before === from) ??
    movements.findLast(({ before }) => before === null);
  if (movement?.by) {
    const merge = movement.type.includes("merge") ? await forge.mergeOf(movement.after) : null;
    return { to: movement.after, by: movement.by, evidence: "activity", pull: merge?.pull ?? null };
  }
  for (const [place, commit] of line.slice(0, LONGEST_REBASE).entries()) {
    const merge = await forge.mergeOf(commit);
    if (merge?.commit !== commit) continue;
    const whole = place === 0 || (await isRebaseOf(library, merge, from, place + 1));
    return whole && merge.by
      ? { to: commit, by: merge.by, evidence: "pull-request", pull: merge.pull }
      : null;
  }
  return null;
}

/** Whether every commit since `from` is one of the pull request's own. A direct push must not ride in on her merge. */
async function isRebaseOf(
  library: Library,
  merge: { pull: number; head: string; commit: string },
  from: string,
  length: number,
): Promise<boolean> {
  const { repository, home } = library;
  if (!(await home.fetchCommit(merge.head, `refs/pull/${merge.pull}/head`))) return false;
  const marks = (await repository.git(["cherry", merge.head, merge.commit, from])).split("\n");
  return marks.length === length && marks.every((mark) => mark.startsWith("-"));
}
