import { CARREL } from "../../base/core/actor.ts";
import { messageOf } from "../../base/core/errors.ts";
import { turnMarker } from "../../kernel/reconciler/own-comments.ts";
import type { Owed } from "../../kernel/reconciler/work.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { answer } from "./answer.ts";
import { runCommands } from "./commands/run-commands.ts";
import { showTurn } from "./forge/show-turn.ts";

/** The first stage of a person's turn: its reply, or the answer to its commands. */
export async function giveResponse({ worker, turn, conversation, agentsByTurn }: Owed): Promise<void> {
  const { library } = worker;
  const silenced =
    turn.kind === "message" && turn.response === null && (conversation.paused || conversation.closed);
  if (silenced || !library.state.stands(turn)) {
    const reason = silenced
      ? "The conversation is paused or closed"
      : "It was edited or withdrawn before its answer";
    return library.append({ subject: `Leave ${turn.id} unanswered`, actor: CARREL, reason }, (draft) => {
      if (draft.state.turns.get(turn.id)?.owed) draft.add({ type: "turn.settled", turn: turn.id });
    });
  }
  const { response, agents } =
    turn.kind === "command"
      ? { response: await runCommands(worker, turn), agents: null }
      : await answer(worker, turn, conversation);
  if (response) agentsByTurn.set(turn.id, agents);
  await announce(worker, response);
}

export async function announce(worker: Worker, response: string | null): Promise<void> {
  if (!response) return;
  worker.onResponse?.(response);
  worker.connection?.ownComments.knowUnposted(turnMarker(response));
  // The watchers need not wait for a forge that is failing. The run's last step shows the reply again.
  await showTurn(worker, response).catch((error: unknown) =>
    worker.progress(`${response} is not shown yet: ${messageOf(error)}`),
  );
}
