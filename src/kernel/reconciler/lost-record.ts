import { CarrelError } from "../../base/core/errors.ts";
import type { Comment } from "../../base/forge/forge.ts";
import type { Library } from "../library/library.ts";
import { turnShownBy } from "./own-comments.ts";

/**
 * A worker with no cache has no earlier tip by which to notice that `record` was rewound. But a reply is recorded
 * before it is posted, so one of Carrel's own comments that shows an unknown turn gives the loss away.
 */
export async function assertNothingLost(library: Library, comments: Comment[]): Promise<void> {
  const isUnknown = (comment: Comment): boolean => {
    const turn = turnShownBy(comment);
    const { turns } = library.state;
    return turn !== null && !turns.get(turn) && turns.last("comment", comment.id, 1).length === 0;
  };
  // Another worker may have recorded and posted it since this one last looked, and one look may meet a server that lags.
  for (let looks = 0; looks < 2 && comments.some(isUnknown); looks++) await library.refresh();
  const lost = comments.find(isUnknown);
  if (!lost) return;
  throw new CarrelError(
    "record-rewritten",
    `The branch "record", which holds everything said in this library, has been rewound or rewritten: it lacks the reply ${turnShownBy(lost)}, which Carrel posted in #${lost.thread}.`,
    "Restore the branch from a clone that has it, or from the repository's Activity page. " +
      "If the record is whole, and that comment was altered or came from another library, delete the comment.",
  );
}
