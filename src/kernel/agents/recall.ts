import { parsePointer } from "../../base/core/pointer.ts";
import { turnNumber } from "../record/paths.ts";
import type { Turn } from "../record/rows.ts";
import { termsOf } from "../search/terms.ts";
import type { AgentContext } from "./calling/task.ts";

const OLDER_TURNS = 4;
/** Asides, commands and notices lie among the turns that count, so more are read than will be kept. */
const READ_PER_KEPT = 4;

/** The conversation's latest turns before a message, oldest first. */
export function recentTurns({ view, cast }: AgentContext, message: Turn): Turn[] {
  const { state } = view;
  const wanted = cast.template["recent-turns"];
  const place = (turn: Turn): number => (turn.answers ? turnNumber(turn.answers) + 0.5 : turnNumber(turn.id));
  return state.turns
    .last("conversation", message.conversation, (wanted + 1) * READ_PER_KEPT)
    .filter((turn) => !["command", "notice", "remark"].includes(turn.kind) && state.stands(turn))
    .filter((turn) => place(turn) < place(message))
    .sort((a, b) => place(b) - place(a))
    .slice(0, wanted)
    .reverse();
}

/** The turns that do not fit in so many bytes, when the newest have first claim on the room. */
export function overflowOf(turns: Turn[], bytes: number): Turn[] {
  let room = bytes;
  const overflows = (turn: Turn): boolean => {
    if (turn.bytes > room) return true;
    room -= turn.bytes;
    return false;
  };
  return turns.toReversed().filter(overflows).reverse();
}

/** What a model reads in the place of a turn that did not fit. */
export function leftOut({ id, bytes }: Turn): string {
  return `[Turn ${id} stood here. Its ${bytes.toLocaleString("en")} bytes do not fit in this request, so you cannot see it. If you need it, say so; do not guess at it.]`;
}

/** Passages of other turns that are near the message in meaning, or share at least two of its terms, or its only one. */
export async function recallTurns(
  { search }: AgentContext,
  message: string,
  alreadyShown: Set<string>,
): Promise<string[]> {
  const terms = new Set(termsOf(message));
  const needed = Math.min(2, terms.size);
  const hits = await search.seek(message, "transcript", OLDER_TURNS + alreadyShown.size);
  return hits
    .filter((hit) => !alreadyShown.has(parsePointer(hit.pointer).id))
    .filter(
      (hit) =>
        hit.isNear || (needed > 0 && termsOf(hit.text).filter((term) => terms.has(term)).length >= needed),
    )
    .slice(0, OLDER_TURNS)
    .map((hit) => hit.pointer);
}
