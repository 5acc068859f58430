import { CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { agentsFor, termsOfTurn } from "../../kernel/reconciler/agent-context.ts";
import { claim } from "../../kernel/reconciler/claims.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { AWAITING_GRANT, pauseOf } from "./pause.ts";

const PAUSES_LOOKED_AT = 50;

/** Once its grant is merged, a paused role answers the last message that it was kept from. At a keyboard, `/retry` does. */
export async function resumePausedRoles(worker: Worker): Promise<void> {
  if (worker.role !== "bot") return;
  const heading = { subject: "Resume a paused role", actor: CARREL, reason: "Its grant is now in force" };
  await worker.library.append(heading, (draft, time) => {
    const { turns } = draft.state;
    for (const notice of turns.last("failure", AWAITING_GRANT, PAUSES_LOOKED_AT)) {
      const said = turns.last("conversation", notice.conversation, PAUSES_LOOKED_AT);
      const message = said.findLast((turn) => turn.kind === "message" && draft.state.stands(turn));
      if (message?.alias && message.response === notice.id && !message.owed && mayGoOn(worker, message, time))
        draft.add(
          { type: "turn.retried", turn: message.id, actor: message.actor },
          claim(worker, message.id, time),
        );
    }
  });
}

function mayGoOn(worker: Worker, message: Turn, time: string): boolean {
  const { library, search } = worker;
  const conversation = library.state.conversations.get(message.conversation);
  if (!conversation || conversation.closed || conversation.paused) return false;
  try {
    const { cast } = agentsFor(library, search, termsOfTurn(worker, message, conversation));
    return pauseOf(library, cast.partOf(message.to ?? "performer"), conversation.id, time) === null;
  } catch (error) {
    if (error instanceof CarrelError && error.code === "bad-governance") return false;
    throw error;
  }
}
