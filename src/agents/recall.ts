import { parsePointer } from "../core/pointer.ts";
import { turnNumber } from "../record/paths.ts";
import type { Turn } from "../record/rows.ts";
import { termsOf } from "../search/terms.ts";
import type { Desk } from "./calling/task.ts";

const OLDER_TURNS = 4;
/** Asides, commands and notices lie among the turns that count, so more are read than will be kept. */
const OVERREAD = 4;

/** The conversation's latest turns before a message, oldest first, as many as fit. */
export function recentTurns({ view, cast }: Desk, message: Turn, bytes: number): Turn[] {
  const { state } = view;
  const wanted = cast.template["recent-turns"];
  const place = (turn: Turn): number => (turn.answers ? turnNumber(turn.answers) + 0.5 : turnNumber(turn.id));
  const earlier = state.turns
    .last("conversation", message.conversation, (wanted + 1) * OVERREAD)
    .filter((turn) => !["command", "notice", "remark"].includes(turn.kind) && state.stands(turn))
    .filter((turn) => place(turn) < place(message))
    .sort((a, b) => place(b) - place(a))
    .slice(0, wanted);
  let room = bytes;
  const fits = (turn: Turn): boolean => {
    if (turn.bytes > room) return false;
    room -= turn.bytes;
    return true;
  };
  return earlier.filter(fits).reverse();
}

/** Passages of other turns that share at least two of the message's terms, or its only one. */
export function recallTurns({ search }: Desk, message: string, alreadyShown: Set<string>): string[] {
  const terms = new Set(termsOf(message));
  const needed = Math.min(2, terms.size);
  return search
    .find(message, "transcript", OLDER_TURNS + alreadyShown.size)
    .filter((hit) => !alreadyShown.has(parsePointer(hit.pointer).id))
    .filter((hit) => needed > 0 && termsOf(hit.text).filter((term) => terms.has(term)).length >= needed)
    .slice(0, OLDER_TURNS)
    .map((hit) => hit.pointer);
}
