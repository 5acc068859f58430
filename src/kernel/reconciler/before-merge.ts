import { turnText } from "../disclosure/withdrawn.ts";
import type { Library } from "../library/library.ts";
import type { Turn } from "../record/rows.ts";
import { botOf, type Connection, type Worker } from "./worker.ts";

/** The commands that drop what is waiting. She may write them in any thread. */
const DROPPING = /^\s*\/(drop|keep|amend|withhold)\b/im;

/**
 * Picks the turns to see to before a merge or a closing is recorded: what was said on a pull request, unless it was
 * said after the merge; and a drop that was said anywhere else before it. Within one second, the drop comes first.
 */
export async function comesBeforeMerge(worker: Worker): Promise<(turn: Turn) => boolean> {
  const { library } = worker;
  const { state } = library;
  const bot = botOf(worker);
  const merges = bot && isCommandOwed(library) ? await mergeTimes(library, bot) : new Map<number, number>();
  const latest = Math.max(...merges.values());
  return (turn) => {
    const { review, thread = 0 } = state.conversations.get(turn.conversation) ?? {};
    const said = Date.parse(turn.said);
    if (review) return said <= (merges.get(thread) ?? said);
    return said <= latest && turn.kind === "command" && DROPPING.test(turnText(state, turn));
  };
}

/** Whether a landing on the forge waits to be judged while a command has still to be carried out. */
export function isCommandOwed(library: Library, among: (turn: Turn) => boolean = () => true): boolean {
  const { turns, standing } = library.state;
  if (!library.forge || library.mainIsApproved || standing.get().foreign) return false;
  return turns.where("owed", "response").some((turn) => turn.kind === "command" && among(turn));
}

/** When each pull request was merged whose proposal the record still has as open. */
async function mergeTimes({ state }: Library, { forge, pulls }: Connection): Promise<Map<number, number>> {
  const open = new Set((await pulls.open()).map(({ number }) => number));
  const times = new Map<number, number>();
  for (const proposal of state.proposals.where("status", "open")) {
    const number = pulls.numberOf(proposal);
    const pull = number && !open.has(number) ? await forge.pull(number) : null;
    if (pull?.mergedAt) times.set(pull.number, Date.parse(pull.mergedAt));
  }
  return times;
}
