import { Tables } from "../../base/external/table.ts";
import { proceedingsOf } from "../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Turn } from "../../kernel/record/rows.ts";

const TALK = ["message", "aside", "imported"];

export interface Active {
  id: string;
  /** When its last turn was said. */
  last: string;
}

/** Every chat page lists the conversations, so their turns are looked at in the index, and few are read. */
class Activity extends Tables {
  all(): (Active & { place: number; talks: number })[] {
    const its = "FROM turns WHERE row ->> 'conversation' = +c.key";
    const sql = `SELECT json_group_array(json_object(
        'id', key,
        'last', (SELECT row ->> 'said' ${its} ORDER BY rowid DESC LIMIT 1),
        'place', (SELECT max(rowid) ${its}),
        'talks', EXISTS (SELECT 1 ${its} AND row ->> 'kind' IN (SELECT value FROM json_each(?))
          AND row ->> 'withdrawn' IS NULL AND row ->> 'replacedBy' IS NULL)
      )) AS list FROM conversations AS c`;
    return JSON.parse(this.database.get<{ list: string }>(sql, [JSON.stringify(TALK)])?.list ?? "[]");
  }
}

/** The latest first. One that holds only commands is left out, unless it held a sitting. */
export function conversationsByActivity(view: LibraryView): Active[] {
  const { state } = view;
  return state
    .of(Activity)
    .all()
    .filter(
      ({ id, talks }) => talks || state.turns.where("conversation", id).some((turn) => isTalk(view, turn)),
    )
    .sort((a, b) => Date.parse(b.last) - Date.parse(a.last) || b.place - a.place)
    .map(({ id, last }) => ({ id, last }));
}

export function isTalk(view: LibraryView, turn: Turn): boolean {
  const sitting = turn.kind === "command" ? proceedingsOf(view, turn) : null;
  return view.state.stands(turn) && (TALK.includes(turn.kind) || (sitting !== null && !sitting.silent));
}
