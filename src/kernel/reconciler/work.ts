import { CARREL } from "../../base/core/actor.ts";
import { messageOf } from "../../base/core/errors.ts";
import { answer } from "../../features/conversation/answer.ts";
import { obey } from "../../features/conversation/commands/run-commands.ts";
import { turnMarker } from "../../features/conversation/display/comment.ts";
import { watch } from "../../features/watchers/watch.ts";
import type { Desk } from "../agents/calling/task.ts";
import { turnNumber } from "../record/paths.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { leaveToPredecessor, mayTake, secure } from "./claims.ts";
import { showTurn } from "./show-proposals.ts";
import type { Worker } from "./worker.ts";

export function owedTurns({ turns }: RecordState): Turn[] {
  return ["response", "sitting", "watching"]
    .flatMap((stage) => turns.where("owed", stage))
    .sort((a, b) => turnNumber(a.id) - turnNumber(b.id));
}

/** Sees to each turn that is owed something and that this worker may take, in the order in which they were said. */
export async function doWhatIsOwed(
  worker: Worker,
  wanted: (turn: Turn) => boolean = () => true,
): Promise<void> {
  const desks = new Map<string, Desk | null>();
  const tried = new Set<string>();
  const stage = (turn: Turn): string => `${turn.id} ${turn.owed} ${turn.response}`;
  while (!worker.signal?.aborted) {
    const due = owedTurns(worker.library.state).filter(
      (owed) => !tried.has(stage(owed)) && wanted(owed) && mayTake(worker, owed),
    );
    // A sitting is long, and a command that waits behind it may be the one to adjourn it.
    const command =
      due[0]?.owed === "sitting" && due.find(({ kind, owed }) => kind === "command" && owed === "response");
    const turn = command || due[0];
    if (!turn) return;
    tried.add(stage(turn));
    if (await leaveToPredecessor(worker, turn)) continue;
    if (await secure(worker, turn.id, (now) => stage(now) === stage(turn)))
      await doStage(worker, turn, desks);
  }
}

/** `desks` keeps a turn's desk from its reply to its watchers, so that one budget covers both. */
async function doStage(worker: Worker, turn: Turn, desks: Map<string, Desk | null>): Promise<void> {
  const { library } = worker;
  const conversation = library.state.conversations.get(turn.conversation);
  if (!conversation) return;
  if (turn.owed === "watching") return watch(worker, turn, conversation, desks.get(turn.id) ?? null);
  if (turn.owed === "sitting") {
    const { sit } = await import("../../features/sittings/engine/sit.ts");
    return announce(worker, await sit(worker, turn, conversation));
  }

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
  const { response, desk } =
    turn.kind === "command"
      ? { response: await obey(worker, turn), desk: null }
      : await answer(worker, turn, conversation);
  if (response) desks.set(turn.id, desk);
  await announce(worker, response);
}

async function announce(worker: Worker, response: string | null): Promise<void> {
  if (!response) return;
  worker.onResponse?.(response);
  worker.connection?.sightings.knowUnposted(turnMarker(response));
  // The watchers need not wait for a forge that is failing. The run's last step shows the reply again.
  await showTurn(worker, response).catch((error: unknown) =>
    worker.progress(`${response} is not shown yet: ${messageOf(error)}`),
  );
}
