import type { LibraryView } from "../library/view.ts";
import { isPersonalTurn } from "./personal.ts";

/** For a look that she has asked for in so many words: nothing is veiled from it. */
export const EVERY_CONVERSATION = "*";

/** The same library, as it is read in one conversation. */
export function within(
  { state, main, forge = null, hosted, pullsSeen, only }: LibraryView,
  conversation: string | undefined,
): LibraryView {
  return { state, main, forge, hosted, pullsSeen, only, within: conversation?.replace(/\/.*/, "") };
}

/** Whether a turn is about a personal matter, and is being read outside its own conversation. */
export function isVeiled(view: LibraryView, id: string): boolean {
  const turn = view.state.turns.get(id);
  if (!turn || [EVERY_CONVERSATION, within(view, turn.conversation).within].includes(view.within))
    return false;
  return isPersonalTurn(view, turn);
}
