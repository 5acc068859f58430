import type { LibraryView } from "../../kernel/library/view.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";

export { conversationTitle } from "../../kernel/library/conversation-title.ts";

const TURNS_A_PAGE = 40;

/**
 * The last page of a conversation before a turn, or all from the turn numbered `from`. Remarks go with their replies,
 * and an edit stands for what it replaced.
 */
export function turnsBefore(
  { state }: LibraryView,
  conversation: string,
  before: number,
  from?: number,
): { turns: Turn[]; earlier: number; total: number } {
  const all = state.turns
    .where("conversation", conversation)
    .filter(({ kind, replacedBy }) => kind !== "remark" && !replacedBy);
  const upTo = all.filter(({ id }) => turnNumber(id) < before);
  const turns = from ? upTo.filter(({ id }) => turnNumber(id) >= from) : upTo.slice(-TURNS_A_PAGE);
  return { turns, earlier: upTo.length - turns.length, total: all.length };
}
