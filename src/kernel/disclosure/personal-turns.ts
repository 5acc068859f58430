import type { LibraryView } from "../library/view.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { isPersonalText, personalNodes } from "./personal.ts";
import { repeating } from "./quoted-turns.ts";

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

/**
 * A turn is judged whole, since the words around a name give it away; and together with what it responds to, since
 * a reply may say only "she". A later reply of the conversation that repeats it is as personal.
 */
export function isPersonalTurn(view: LibraryView, turn: Turn): boolean {
  if (personalNodes(view).length === 0) return false;
  const { turns, texts, conversations } = view.state;
  const exchange = new Map([[turn.id, turn]]);
  for (const one of exchange.values()) {
    const sitting = one.sitting ? turns.where("sitting", one.sitting) : [];
    const earlier = turns.among([one.answers, one.about, one.replaces].flatMap((id) => id ?? []));
    for (const other of [...earlier, ...sitting, ...importedQuestionOf(view.state, one)])
      exchange.set(other.id, other);
  }
  const words = [...exchange.values()].flatMap(({ id, alias, conversation }) => [
    texts.text(`turn:${id}`),
    // An issue's title is part of its opening post.
    (alias?.startsWith("thread:") && conversations.get(conversation)?.title) || "",
  ]);
  if (isPersonalText(view, words.join(" ||||| "))) return true;
  const said = turn.actor.kind === "person" ? [] : turns.where("conversation", turn.conversation);
  return said.some(
    (one) => one.actor.kind === "person" && repeating(view.state, one)(turn) && isPersonalTurn(view, one),
  );
}

/** An imported reply does not say what it answers, so it is taken to answer the last person who spoke. */
export function importedQuestionOf({ turns }: RecordState, turn: Turn): Turn[] {
  if (turn.kind !== "imported" || turn.actor.kind !== "agent") return [];
  const all = turns.where("conversation", turn.conversation);
  const before = all.slice(
    0,
    all.findIndex(({ id }) => id === turn.id),
  );
  return before.filter(({ actor }) => actor.kind === "person").slice(-1);
}
