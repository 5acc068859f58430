import type { Comment, Forge } from "../../../base/forge/forge.ts";
import { turnShownBy } from "../../../kernel/reconciler/own-comments.ts";
import type { RecordState } from "../../../kernel/record/state.ts";

const TEXT = "<sub>A delay made Carrel post a reply twice. The first copy, above, is the one to read.</sub>";

/**
 * A forge has no compare-and-swap for comments, so a worker that stalls as it posts, for longer than its claim lasts,
 * repeats what its successor has posted. The later copy is emptied: nothing would keep it true, or withhold it.
 * Takes comments in order of id, and returns those that are no such copy.
 */
export async function withoutRepeats(
  { turns }: RecordState,
  forge: Forge,
  comments: Comment[],
): Promise<Comment[]> {
  const kept: Comment[] = [];
  const shown = new Set<string>();
  for (const comment of comments) {
    const reply = turns.get(turnShownBy(comment) ?? "");
    const place = `${comment.thread} ${comment.marker}`;
    // Someone may have altered the marker of a comment that is on the record. That one is restored, not emptied.
    const isRepeat =
      reply !== null &&
      turns.last("comment", comment.id, 1).length === 0 &&
      (shown.has(place) ||
        (reply.comment !== null &&
          reply.comment < comment.id &&
          (await forge.comment(reply.comment)) !== null));
    shown.add(place);
    if (isRepeat) await forge.editComment(comment.id, { marker: `repeat:${reply.id}`, text: TEXT });
    else kept.push(comment);
  }
  return kept;
}
