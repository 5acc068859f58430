import type { Comment, ReviewPost, Thread } from "../../../base/forge/forge.ts";
import { isSameWording, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { proposalOn } from "../../../kernel/proposals/contents.ts";
import { assertNothingLost } from "../../../kernel/reconciler/lost-record.ts";
import { justBefore } from "../../../kernel/reconciler/own-comments.ts";
import type { Connection, Worker } from "../../../kernel/reconciler/worker.ts";
import type { Standing } from "../../../kernel/record/rows.ts";
import { type Members, membersMentioned } from "../members.ts";
import type { Post, ThreadFacts } from "./post.ts";
import { withoutRepeats } from "./repeats.ts";
import { withReviews } from "./reviews.ts";
import { byLastWriters } from "./writers.ts";

export const IGNORED_LABEL = "no-carrel";

/** What has happened on the forge since the cursor. Every request is made here, so that drafting the entry needs none. */
export interface NewPosts {
  places: Map<number, ThreadFacts>;
  posts: Post[];
  members: Members;
  /** All that were listed, whoever wrote them. */
  comments: Comment[];
  reviews: ReviewPost[];
  ownComments: Comment[];
  cursor: Standing["cursor"];
}

export async function fetchNewPosts(worker: Worker, connection: Connection): Promise<NewPosts> {
  const { state } = worker.library;
  const { forge, permissions } = connection;
  const { cursor } = state.standing.get();
  // Comments are read first, so that the thread of each is in the listing that follows.
  const comments = await withoutRepeats(state, forge, await forge.commentsSince(justBefore(cursor.comments)));
  const listed = await forge.threadsSince(justBefore(cursor.threads));
  await assertNothingLost(worker.library, comments);
  connection.ownComments.note(comments);

  const isNew = (alias: string, text: string): boolean => {
    const known = state.turnByAlias(alias);
    return !known || !isSameWording(worker.library, known, text);
  };
  const spoken: Comment[] = [];
  for (const comment of comments.filter(({ id, body }) => body.trim() && isNew(`comment:${id}`, body))) {
    if (await permissions.mayWrite(permissions.actorOf(comment.author))) spoken.push(comment);
  }
  const threads = new Map(listed.map((thread) => [thread.number, thread]));
  for (const { thread: number } of spoken) {
    const thread = threads.get(number) ?? (await forge.thread(number));
    if (thread) threads.set(number, thread);
  }

  const places = new Map<number, ThreadFacts>();
  const posts: Post[] = [];
  for (const thread of threads.values()) {
    const place = await factsAbout(worker, connection, thread);
    if (thread.labels.includes(IGNORED_LABEL) && !place.proposal) continue;
    places.set(thread.number, place);
    const [alias, text] = [`thread:${thread.number}`, thread.body.trim() ? thread.body : thread.title];
    if (place.review || !isNew(alias, text)) continue;
    const said = state.turnByAlias(alias) ? thread.updatedAt : thread.createdAt;
    const actor = permissions.actorOf(thread.author);
    posts.push({
      alias,
      thread: thread.number,
      comment: null,
      actor,
      ...withoutKeys(worker.library, text),
      said,
      edited: true,
      byAdministrator: false,
      wording: { ...thread, part: "thread", id: thread.number, body: text },
    });
  }
  for (const comment of spoken) {
    const { id, thread, author, body, createdAt, updatedAt } = comment;
    if (!places.has(thread)) continue;
    const actor = permissions.actorOf(author);
    const byAdministrator = (await permissions.administrator(actor)) !== null;
    posts.push({
      alias: `comment:${id}`,
      thread,
      comment: id,
      actor,
      ...withoutKeys(worker.library, body),
      said: updatedAt,
      edited: updatedAt !== createdAt,
      byAdministrator,
      wording: { ...comment, part: "comment" },
    });
  }
  const { posts: reviewed, reviews } = await withReviews(
    worker.library,
    connection,
    places.values(),
    posts,
    isNew,
  );
  return {
    places,
    posts: await byLastWriters(connection, reviewed),
    members: await membersMentioned(worker.library, forge, reviewed),
    comments,
    reviews,
    ownComments: comments.filter(({ author }) => author.bot),
    cursor: {
      threads: latest(cursor.threads, ...listed.map(({ updatedAt }) => updatedAt)),
      comments: latest(cursor.comments, ...comments.map(({ updatedAt }) => updatedAt)),
    },
  };
}

export function latest(...times: (string | null)[]): string | null {
  return times.reduce(
    (last, time) => (time && (!last || Date.parse(time) > Date.parse(last)) ? time : last),
    null,
  );
}

async function factsAbout(
  { library: { state } }: Worker,
  { forge, permissions, pulls }: Connection,
  thread: Thread,
): Promise<ThreadFacts> {
  if (!thread.isPull) {
    const known = state.conversationIn(thread.number);
    const review = known
      ? known.review === true
      : thread.labels.includes(IGNORED_LABEL) ||
        !(await permissions.mayWrite(permissions.actorOf(thread.author)));
    return { thread, review, proposal: null };
  }
  const recorded = state.proposals.last("pull", thread.number, 1)[0];
  const marked = Number(/^proposal:(\d+)$/.exec(thread.marker ?? "")?.[1]);
  const pull = recorded || marked ? null : await forge.pull(thread.number);
  const proposal =
    recorded ?? state.proposals.get(marked || (pull?.base === "main" && proposalOn(pull.branch)) || 0);
  // A proposal has one pull request at a time: its newest.
  if (
    !proposal ||
    (pulls.numberOf(proposal) ?? 0) > thread.number ||
    proposal.duplicates?.includes(thread.number)
  )
    return { thread, review: true, proposal: null };
  pulls.numbers.set(proposal.number, thread.number);
  return { thread, review: true, proposal: proposal.number };
}
