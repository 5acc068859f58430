import { agent, CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import { agentsFor, type CallTerms, callsOf, termsOfTurn } from "../../kernel/reconciler/agent-context.ts";
import { holds, holdTurn } from "../../kernel/reconciler/claims.ts";
import type { Owed } from "../../kernel/reconciler/work.ts";
import { botOf, type Worker } from "../../kernel/reconciler/worker.ts";
import type { Conversation } from "../../kernel/record/rows.ts";
import { draftBurst } from "../findings/disposal.ts";
import { draftCitationFindings, draftObservations, draftScore } from "./observations.ts";
import { Watchers } from "./roles/watchers.ts";

/** What is done behind a reply: the score, the edges and the audit, all in one entry. */
export async function watch({ worker, turn: message, conversation, agentsByTurn }: Owed): Promise<void> {
  const { library } = worker;
  const reply = library.state.turns.get(message.response ?? "");
  const agents =
    agentsByTurn.get(message.id) ?? agentsIfPossible(worker, termsOfTurn(worker, message, conversation));
  // A reply that was cut off is not the model's answer, so it is neither scored nor learned from.
  const whole = reply && !reply.answer?.truncated && !reply.withdrawn && !message.withdrawn;
  worker.progress("Checking the reply");
  const seen = agents && whole ? await new Watchers(agents, conversation).afterReply(message, reply) : null;
  await agents?.search.meaning?.catchUp(undefined, worker.signal);

  const addCalls = callsOf(agents);
  const heading = {
    subject: `Check the reply to ${message.id}`,
    actor: CARREL,
    reason: "Every reply is watched",
  };
  await library.append(heading, (draft, time) => {
    addCalls(draft);
    const now = draft.state.turns.get(message.id);
    if (!holds(worker, now) || now?.owed !== "watching" || worker.signal?.aborted) return;
    if (reply && !reply.withdrawn) draftCitationFindings(draft, reply);
    if (agents && reply && seen?.verification)
      draftScore(draft, reply.id, seen.verification, agents.cast.template.threshold);
    if (seen) draftObservations(draft, time, conversation, seen, reply?.id);
    if (reply) draftBurst(draft, library, reply.id);
    draft.add({ type: "turn.settled", turn: message.id });
  });
}

/** Closing an issue ends its conversation with an audit of what no audit has read. The claim is on its last turn. */
async function auditAtClose(worker: Worker, conversation: Conversation): Promise<void> {
  const { library } = worker;
  const turns = library.state.turns.where("conversation", conversation.id);
  const reply = turns.findLast(({ kind }) => kind === "reply");
  const owed = (): boolean => library.state.conversations.get(conversation.id)?.owesAudit === true;
  if (!reply || turns.some((turn) => turn.owed) || !(await holdTurn(worker, reply.id, owed))) return;

  const payer = library.state.turns.get(reply.answers ?? "")?.actor ?? CARREL;
  const agents = agentsIfPossible(worker, { setUp: conversation, payer, conversation: conversation.id });
  if (agents) agents.caller.conversation = conversation.id;
  const seen = agents && (await new Watchers(agents, conversation).lastAudit());
  const addCalls = callsOf(agents);
  const heading = {
    subject: `Audit ${conversation.id} at its close`,
    actor: agent("auditor"),
    reason: "Its issue was closed",
  };
  await library.append(heading, (draft, time) => {
    addCalls(draft);
    if (!owed() || worker.signal?.aborted) return;
    if (seen) draftObservations(draft, time, conversation, { ...seen, auditedThrough: null });
    draft.add({ type: "conversation.audited", conversation: conversation.id, through: reply.id });
  });
}

/** Null when the template is gone. The person heard of that when she asked, or will when she next does. */
function agentsIfPossible({ library, search, signal }: Worker, terms: CallTerms): AgentContext | null {
  try {
    return agentsFor(library, search, { ...terms, signal });
  } catch (error) {
    if (error instanceof CarrelError && error.code === "bad-governance") return null;
    throw error;
  }
}

export async function auditClosed(worker: Worker): Promise<void> {
  for (const conversation of botOf(worker) ? worker.library.state.conversations.where("owesAudit", true) : [])
    if (!worker.signal?.aborted) await auditAtClose(worker, conversation);
}
