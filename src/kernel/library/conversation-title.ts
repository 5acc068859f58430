import { clip } from "../../base/core/markdown-text.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { isPersonalText } from "../disclosure/personal.ts";
import { textFor } from "../disclosure/withdrawn.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { proceedingsOf } from "./proceedings.ts";
import type { LibraryView } from "./view.ts";

export const TITLE_CHARACTERS = 80;
/** The kinds of turn that make a conversation worth listing. */
export const TALK = ["message", "aside", "imported"];
const TURNS_LOOKED_AT = 40;

/** The name that she gave it or its issue, or else her first words. */
export function conversationTitle(
  view: LibraryView,
  { id, title }: Pick<Conversation, "id" | "title">,
): string {
  const { state } = view;
  const talkIn = (turns: number): Turn | undefined =>
    state.turns.firstWhere("conversation", id, turns).find((turn) => isTalk(view, turn));
  const first = title ? null : (talkIn(1) ?? talkIn(TURNS_LOOKED_AT));
  const opening = first ? textFor("person", view, `turn:${first.id}`).slice(0, 4 * TITLE_CHARACTERS) : "";
  const words = isPersonalText(view, title) ? "" : title || plainText(opening);
  return clip(words, TITLE_CHARACTERS) || `Conversation ${id}`;
}

export function titleOfConversation(view: LibraryView, id: string): string {
  return conversationTitle(view, view.state.conversations.get(id) ?? { id, title: "" });
}

export function isTalk(view: LibraryView, turn: Turn): boolean {
  const sitting = turn.kind === "command" ? proceedingsOf(view, turn) : null;
  return view.state.stands(turn) && (TALK.includes(turn.kind) || (sitting !== null && !sitting.silent));
}
