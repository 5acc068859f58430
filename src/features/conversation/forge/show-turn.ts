import { CARREL } from "../../../base/core/actor.ts";
import type { Display } from "../../../base/forge/forge.ts";
import { copiesBehind } from "../../../kernel/disclosure/retracted.ts";
import { holds, holdTurn, isClaimed } from "../../../kernel/reconciler/claims.ts";
import { isRecent, justBefore, turnMarker } from "../../../kernel/reconciler/own-comments.ts";
import { afterRetractions } from "../../../kernel/reconciler/retractions.ts";
import { eachRegardless } from "../../../kernel/reconciler/show.ts";
import type { Connection, Worker } from "../../../kernel/reconciler/worker.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { commentFor } from "../display/comment.ts";
import { tellOfContradiction } from "./contradiction.ts";
import { withoutRepeats } from "./repeats.ts";

export const DELETED = { cause: "deleted", reason: "It was deleted on the forge" } as const;

export function displayOf({ library }: Worker, { forge, pulls }: Connection, reply: Turn): Display {
  return commentFor(library, forge.address, reply, (proposal) => pulls.numberOf(proposal));
}

/** Makes the comment for a reply match the record. Anyone may correct one; only the claim's holder may post one. */
export async function showTurn(worker: Worker, id: string): Promise<void> {
  const { library, connection } = worker;
  const { turns, conversations, standing } = library.state;
  const reply = turns.get(id);
  const asked = turns.get(reply?.answers ?? "");
  const thread = conversations.get(reply?.conversation ?? "")?.thread;
  if (!connection || worker.role !== "bot" || !reply?.unshown || !asked || thread === undefined) return;
  if (asked.owed && isClaimed(worker, asked) && !holds(worker, asked)) return;

  const { forge, ownComments } = connection;
  const marker = turnMarker(id);
  let comment =
    ownComments.find(thread, marker) ?? (reply.comment ? await forge.comment(reply.comment) : null);
  // Read before claiming: whoever moves the cursor past a comment also records that it was shown.
  const since = standing.get().cursor.comments;
  if (!comment) {
    if (!(await holdTurn(worker, asked.id, () => turns.get(id)?.comment === reply.comment))) return;
    comment = await ownComments.lookFor(thread, marker, since);
  }
  try {
    if (comment && !(await tellOfContradiction(worker, connection, turns.get(id) ?? reply, comment))) return;
    await ownComments.put(thread, displayOf(worker, connection, turns.get(id) ?? reply), comment);
  } catch (error) {
    // Null only when the forge says that the thread is gone.
    if ((await forge.thread(thread).catch(() => undefined)) !== null) throw error;
    // Otherwise every later run would fail at the same place.
    const heading = { subject: `Give up showing ${id}`, actor: CARREL, reason: "Its thread is gone" };
    await library.append(heading, (draft) => {
      if (draft.state.turns.get(id)?.unshown) draft.add({ type: "turn.withdrawn", turn: id, ...DELETED });
    });
  }
  const claimed = turns.get(asked.id) ?? asked;
  if (comment || (holds(worker, claimed) && isClaimed(worker, claimed))) return;
  // The claim ran out while this was being posted, so another worker may have posted it too.
  ownComments.note(await withoutRepeats(library.state, forge, await forge.commentsSince(justBefore(since))));
}

/** A pull request can be opened long after the replies that it was drawn from, which then lead to it. */
export async function linkNewPulls(worker: Worker, connection: Connection): Promise<void> {
  const { library } = worker;
  const { state, memo } = library;
  const { forge, pulls, ownComments } = connection;
  for (const proposal of state.proposals.where("status", "open")) {
    const [key, pull] = [`linked ${proposal.number}`, pulls.numberOf(proposal)];
    const isNew = pulls.opened.has(proposal.number) || isRecent(library, proposal.changed);
    if (!pull || !isNew || memo.get(key)?.value === String(pull)) continue;
    const waiting = new Set(state.waitingIn(proposal.number).map((item) => item.key));
    const replies = state.turns
      .where("conversation", proposal.conversation ?? "")
      .filter(({ edges, unshown }) => !unshown && edges.some((hash) => waiting.has(`edge:${hash}`)));
    for (const reply of replies) {
      const comment = reply.comment ? await forge.comment(reply.comment) : null;
      if (comment) await ownComments.put(comment.thread, displayOf(worker, connection, reply), comment);
    }
    memo.put(key, { value: String(pull) });
  }
}

/** A retraction changes how old replies read, however long ago they were posted. */
export function markRetractions(worker: Worker, connection: Connection): Promise<void> {
  const { library } = worker;
  const { forge, ownComments } = connection;
  const mark = async (reply: Turn): Promise<void> => {
    const comment = reply.comment ? await forge.comment(reply.comment) : null;
    if (comment) await ownComments.put(comment.thread, displayOf(worker, connection, reply), comment);
  };
  return afterRetractions(library, "comments", (copies) => {
    const posted = library.state.turns.all().filter(({ comment }) => comment !== null);
    const touched = posted.filter((turn) => turn.answers && copiesBehind(library, turn, copies).length > 0);
    return eachRegardless(touched.map((reply) => () => mark(reply)));
  });
}

export function showTurns(worker: Worker): Promise<void> {
  const unshown = worker.library.state.turns.where("unshown", true);
  return eachRegardless(unshown.map((turn) => () => showTurn(worker, turn.id)));
}
