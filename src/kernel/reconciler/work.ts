import type { AgentContext } from "../agents/calling/task.ts";
import { turnNumber } from "../record/paths.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { holdTurn, isClaimed, leaveToPredecessor, mayTake } from "./claims.ts";
import { turnMarker } from "./own-comments.ts";
import type { Worker } from "./worker.ts";

/** A turn whose stage has come, and which this worker has claimed. */
export interface Owed {
  worker: Worker;
  turn: Turn;
  conversation: Conversation;
  /** By turn: what its earlier stage called models with, so that one budget covers them all. */
  agentsByTurn: Map<string, AgentContext | null>;
}

/** One thing that a turn can be owed. A fold sets `Turn.owed` to its name, and the entry that it writes moves that on. */
export interface Stage {
  name: string;
  /** It takes so long that a command which waits behind it, and may be meant to stop it, goes first. */
  long?: true;
  run(owed: Owed): Promise<void>;
  /** The turns that a stopped run left at this stage, and how she can go on with each. It changes nothing. */
  stopped?(worker: Worker): { turn: string; remedy: string }[];
}

export function owedTurns({ turns, features }: RecordState): Turn[] {
  return features
    .all("stages")
    .flatMap(({ name }) => turns.where("owed", name))
    .sort((a, b) => turnNumber(a.id) - turnNumber(b.id));
}

/** Sees to each turn that is owed something and that this worker may take, in the order in which they were said. */
export async function doOwedStages(
  worker: Worker,
  wanted: (turn: Turn) => boolean = () => true,
): Promise<void> {
  const agentsByTurn = new Map<string, AgentContext | null>();
  const { features, conversations } = worker.library.state;
  const stageOf = (turn?: Turn): Stage | undefined =>
    features.all("stages").find(({ name }) => name === turn?.owed);
  const tried = new Set<string>();
  const progressOf = (turn: Turn): string => `${turn.id} ${turn.owed} ${turn.response}`;
  while (!worker.signal?.aborted) {
    const due = owedTurns(worker.library.state).filter(
      (owed) => !tried.has(progressOf(owed)) && wanted(owed) && mayTake(worker, owed),
    );

    const command =
      stageOf(due[0])?.long && due.find(({ kind, owed }) => kind === "command" && owed === "response");
    const turn = command || due[0];
    if (!turn) return;
    tried.add(progressOf(turn));
    if (await leaveToPredecessor(worker, turn)) continue;
    if (!(await holdTurn(worker, turn.id, (now) => progressOf(now) === progressOf(turn)))) continue;
    const conversation = conversations.get(turn.conversation);
    if (conversation) await stageOf(turn)?.run({ worker, turn, conversation, agentsByTurn });
  }
}

/** Another worker holds a turn that is not answered, checked or posted yet. It may die, so someone must look again. */
export function isAnotherAtWork(worker: Worker): boolean {
  const { state } = worker.library;
  const isPosted = ({ id, comment, conversation }: Turn): boolean => {
    const thread = state.conversations.get(conversation)?.thread ?? 0;
    return Boolean(comment ?? worker.connection?.ownComments.find(thread, turnMarker(id)));
  };
  const unposted = state.turns.where("unshown", true).filter((reply) => !isPosted(reply));
  const asked = state.turns.among(unposted.flatMap(({ answers }) => answers ?? []));
  return [...owedTurns(state), ...asked].some((turn) => isClaimed(worker, turn));
}
