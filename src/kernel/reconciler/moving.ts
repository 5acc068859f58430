import { exactJson } from "../../base/core/hash.ts";
import type { Forge } from "../../base/forge/forge.ts";
import { isMarkedAsBackup } from "../../base/git/backup-remote.ts";
import type { Library } from "../library/library.ts";
import { byCarrel } from "../record/entry.ts";
import { assertNothingLost } from "./lost-record.ts";

const THREADS_TRIED = 5;

/**
 * Whether this is the library's own repository, under any name, and not a backup or a fork. A bot that ran in one of
 * those would add to its record, which could then never follow the library's again.
 */
export async function isOwnRepository(library: Library, forge: Forge): Promise<boolean> {
  if (isRecordedHome(library, forge)) return true;
  const { forge: home, repository } = library.state.standing.get();
  if (repository !== undefined && home?.web === forge.address.web)
    return repository === (await forge.repositoryId());
  return !(await isMarkedAsBackup(library.repository)) && !(await hasLeftThreads(library, forge));
}

function isRecordedHome({ state }: Library, { address }: Pick<Forge, "address">): boolean {
  return exactJson(state.standing.get().forge) === exactJson(address);
}

/** Records a new address before anything is read from it. A renamed repository keeps its issues; another does not. */
export async function noteMove(
  library: Library,
  forge: Pick<Forge, "address" | "repositoryId" | "thread" | "comment" | "commentsSince">,
): Promise<void> {
  const { standing } = library.state;
  const isNews = (): boolean => !isRecordedHome(library, forge) || standing.get().repository === undefined;
  if (!isNews()) return;
  // A record that was rewound to before its move looks like a new arrival, and nothing may be added to it.
  await assertNothingLost(library, await forge.commentsSince(null));
  const repository = await forge.repositoryId();
  const afresh = !isRecordedHome(library, forge) && (await hasLeftThreads(library, forge));
  await library.append(byCarrel("Note the library's forge", "The library has a new home"), (draft) => {
    const { approved: commit } = standing.get();
    if (commit && isNews())
      draft.add({
        type: "library.moved",
        forge: forge.address,
        repository,
        commit,
        ...(afresh && { afresh }),
      });
  });
}

/** Whether the record names threads, and this repository has none of the latest. Numbers alone could match by chance. */
export async function hasLeftThreads(
  { state }: Library,
  forge: Pick<Forge, "thread" | "comment">,
): Promise<boolean> {
  const threads = state.conversations.all().filter(({ thread }) => thread !== undefined);
  for (const { id, thread = 0 } of threads.slice(-THREADS_TRIED)) {
    const [first] = state.turns.where("conversation", id);
    const comment = Number(/^comment:(\d+)$/.exec(first?.alias ?? "")?.[1]);
    const post = await (comment ? forge.comment(comment) : forge.thread(thread));
    const isHers = post && first?.actor.id?.endsWith(`:${post.author.id}`);
    if (isHers && Date.parse(post.createdAt) <= Date.parse(first?.said ?? "")) return false;
  }
  if (threads.length > 0) return true;
  const pull = state.proposals.all().findLast((proposal) => proposal.pull)?.pull;
  return Boolean(pull && !(await forge.thread(pull))?.isPull);
}
