import { CarrelError } from "../../base/core/errors.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { claim, isAtWork } from "../../kernel/reconciler/claims.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { turnNamed } from "./commands/flow.ts";

/** How far a turn has got. Whoever asks for more says what she saw, so that asking twice is asking once. */
export function progressOf({ owed, response }: Turn): string {
  return `${owed ?? "settled"} ${response ?? "unanswered"}`;
}

/**
 * Claims a turn that was left unfinished, or asks a message again. It does nothing when the turn is being worked on, or
 * has moved on from `seen`. A reply that only lacks its check is not written again.
 */
export function takeUp(worker: Worker, { actor }: Session, id: string, seen: string): Promise<string> {
  const heading = { subject: `Take up ${id} again`, actor, reason: `${actor.name} asked` };
  return worker.library.append(heading, (draft, time) => {
    const turn = turnNamed(draft.state, id);
    if (!draft.state.stands(turn) || (turn.kind !== "message" && turn.kind !== "command"))
      throw new CarrelError("not-found", "There is no message to ask again.", "Write your question instead.");
    const asksAgain = turn.kind === "message" && turn.owed !== "watching";
    if (progressOf(turn) !== seen || isAtWork(worker.library, turn) || !(asksAgain || turn.owed))
      return turn.id;
    if (asksAgain) draft.add({ type: "turn.retried", turn: turn.id });
    draft.add(claim(worker, turn.id, time, turn.owed ? turn.claim?.worker : undefined));
    return turn.id;
  });
}
