import { clip } from "../../base/core/markdown-text.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";
import { isTalk } from "./activity.ts";

export const TITLE_CHARACTERS = 80;
const TURNS_A_PAGE = 40;

/** The name that she gave it or its issue, or else her first words. */
export function conversationTitle(
  view: LibraryView,
  { id, title }: Pick<Conversation, "id" | "title">,
): string {
  const { state } = view;
  const talkIn = (turns: number): Turn | undefined =>
    state.turns.firstWhere("conversation", id, turns).find((turn) => isTalk(view, turn));
  const first = title ? null : (talkIn(1) ?? talkIn(TURNS_A_PAGE));
  const opening = first ? textFor("person", view, `turn:${first.id}`).slice(0, 4 * TITLE_CHARACTERS) : "";
  const words = isPersonalText(view, title) ? "" : title || plainText(opening);
  return clip(words, TITLE_CHARACTERS) || `Conversation ${id}`;
}

export function titleOfConversation(view: LibraryView, id: string): string {
  return conversationTitle(view, view.state.conversations.get(id) ?? { id, title: "" });
}

/** The last page of a conversation before a turn. Remarks go with their replies, and an edit stands for what it replaced. */
export function turnsBefore(
  { state }: LibraryView,
  conversation: string,
  before: number,
): { turns: Turn[]; more: boolean } {
  const all = state.turns
    .where("conversation", conversation)
    .filter(({ id, kind, replacedBy }) => kind !== "remark" && !replacedBy && turnNumber(id) < before);
  return { turns: all.slice(-TURNS_A_PAGE), more: all.length > TURNS_A_PAGE };
}
