import { CARREL } from "../../base/core/actor.ts";
import { messageOf } from "../../base/core/errors.ts";
import { turnWords } from "../../kernel/disclosure/withdrawn.ts";
import { holds } from "../../kernel/reconciler/claims.ts";
import { turnMarker } from "../../kernel/reconciler/own-comments.ts";
import type { Owed } from "../../kernel/reconciler/work.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";
import { answer } from "./answer.ts";
import { runCommands } from "./commands/run-commands.ts";
import { showTurn } from "./forge/show-turn.ts";
import { asksForAnswer, WHY_NOT } from "./forge/unanswered.ts";

/** The first stage of a person's turn: its reply, or the answer to its commands. */
export async function giveResponse({ worker, turn, conversation, agentsByTurn }: Owed): Promise<void> {
  const { library } = worker;
  const silence = await silenceOver(worker, turn, conversation);
  if (silence || !library.state.stands(turn))
    return announce(worker, await leaveUnanswered(worker, turn, silence));
  const { response, agents } =
    turn.kind === "command"
      ? { response: await runCommands(worker, turn), agents: null }
      : await answer(worker, turn, conversation);
  if (response) agentsByTurn.set(turn.id, agents);
  await announce(worker, response);
}

type Silence = "paused" | "closed" | null;

/** What keeps a message from being answered. Nothing does once she has been told, and asks again. */
async function silenceOver(
  { library, connection }: Worker,
  turn: Turn,
  { paused, closed, thread, title }: Conversation,
): Promise<Silence> {
  if (turn.kind !== "message" || turn.response !== null) return null;
  if (paused) return "paused";
  const subject = turn.alias?.startsWith("thread:") ? title : "";
  if (!closed || [subject, turnWords(library.state, turn)].some((words) => asksForAnswer(library, words)))
    return null;
  // "Reopen with comment" is two acts, and the comment may have been read between them.
  return thread !== undefined && (await connection?.forge.thread(thread))?.open ? null : "closed";
}

/** On a forge she is told why, and the id of that notice is returned. */
function leaveUnanswered(
  worker: Worker,
  { id, conversation }: Turn,
  silence: Silence,
): Promise<string | null> {
  const reason = silence ? `The conversation is ${silence}` : "It was edited or withdrawn before its answer";
  return worker.library.append({ subject: `Leave ${id} unanswered`, actor: CARREL, reason }, (draft) => {
    const turn = draft.state.turns.get(id);
    if (!turn?.owed) return null;
    if (silence && turn.alias && draft.state.stands(turn)) {
      const notice = { conversation, actor: CARREL, answers: id, text: WHY_NOT[silence](id) };
      return holds(worker, turn) ? draft.turn({ ...notice, kind: "notice" }) : null;
    }
    draft.add({ type: "turn.settled", turn: id });
    return null;
  });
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
