import type { Forge } from "../../base/forge/forge.ts";
import type { CommitInfo } from "../../base/git/repository.ts";
import type { Permissions } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import { personsCommits } from "./alterations.ts";

/**
 * The commits that stand as Carrel's own on a branch, oldest first, though the forge's log does not show that the bot
 * or an administrator pushed them. The first commit always stands so, since it decides which files are left out.
 */
export async function imitationsOn(
  library: Library,
  { forge, permissions }: { forge: Forge; permissions: Permissions },
  branch: string,
  head: string,
): Promise<CommitInfo[]> {
  const { repository, main, memo } = library;
  const key = `genuine ${branch}`;
  if (memo.get(key)?.value === head) return [];
  const line: CommitInfo[] = [];
  for await (const made of repository.history(main.commit, head)) line.push(made);
  const logged = line[0] ? await forge.movements(line[0].commit, branch) : [];
  const persons = new Set((await personsCommits(library, head)).map(({ commit }) => commit));

  const unvouched: CommitInfo[] = [];
  for (let left = line; left.length > 0; ) {
    const push = logged.findLast(({ after }) => after === left.at(-1)?.commit);
    const start = left.slice(0, -1).findIndex(({ commit }) => commit === push?.before) + 1;
    const by = push?.by;
    if (!by || !(by.bot || (await permissions.administrator(permissions.actorOf(by)))))
      unvouched.unshift(...left.slice(start));
    left = left.slice(0, start);
  }
  const found = unvouched.filter((made) => made === line[0] || !persons.has(made.commit));
  if (found.length === 0) memo.put(key, { value: head });
  return found;
}
