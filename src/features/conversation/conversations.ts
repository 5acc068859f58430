import { clip } from "../../base/core/markdown-text.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import { proceedingsOf } from "../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";

const TITLE_CHARACTERS = 80;
const TURNS_A_PAGE = 40;

export interface Listed {
  id: string;
  title: string;
  last: string;
}

/** Its issue's title, or else her first words. */
export function conversationTitle(view: LibraryView, { id, title }: Conversation): string {
  const { state } = view;
  const first = title
    ? null
    : state.turns.firstWhere("conversation", id, TURNS_A_PAGE).find((turn) => isTalk(view, turn));
  const opening = first ? textFor("person", view, `turn:${first.id}`).slice(0, 4 * TITLE_CHARACTERS) : "";
  const words = isPersonalText(view, title) ? "" : title || plainText(opening);
  return clip(words, TITLE_CHARACTERS) || `Conversation ${id}`;
}

/** The newest first, from the number `from` down. One that holds only commands is left out. */
export function conversationsFrom(
  view: LibraryView,
  from: number,
  most: number,
): { listed: Listed[]; next: number } {
  const { conversations, turns, counters } = view.state;
  const listed: Listed[] = [];
  let next = Math.min(from, counters.get().conversation);
  for (; next > 0 && listed.length < most; next--) {
    const conversation = conversations.get(`c${next}`);
    const latest = turns.last("conversation", `c${next}`, TURNS_A_PAGE);
    if (!conversation || !latest.some((turn) => isTalk(view, turn))) continue;
    const title = conversationTitle(view, conversation);
    listed.push({ id: conversation.id, title, last: latest.at(-1)?.said ?? "" });
  }
  return { listed, next };
}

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

function isTalk(view: LibraryView, turn: Turn): boolean {
  const sitting = turn.kind === "command" ? proceedingsOf(view, turn) : null;
  return (
    view.state.stands(turn) &&
    (["message", "aside", "imported"].includes(turn.kind) || (sitting !== null && !sitting.silent))
  );
}
