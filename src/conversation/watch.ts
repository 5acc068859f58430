import type { Desk } from "../agents/calling/task.ts";
import { type Observations, Watchers } from "../agents/watchers.ts";
import { agent, CARREL } from "../core/actor.ts";
import { CarrelError } from "../core/errors.ts";
import { pointerTo } from "../core/pointer.ts";
import { proposeEdges } from "../proposals/edges.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { holds, secure } from "./claims.ts";
import { callsOf, deskFor, type Occasion, occasionOf } from "./desk.ts";
import type { Worker } from "./worker.ts";

/** What is done behind a reply: the score, the edges and the audit, all in one entry. */
export async function watch(
  worker: Worker,
  message: Turn,
  conversation: Conversation,
  performersDesk: Desk | null,
): Promise<void> {
  const { library } = worker;
  const reply = library.state.turns.get(message.response ?? "");
  const desk = performersDesk ?? deskIfPossible(worker, occasionOf(worker, message, conversation));
  // A reply that was cut off is not the model's answer, so it is neither scored nor learned from.
  const whole = reply && !reply.answer?.truncated && !reply.withdrawn && !message.withdrawn;
  worker.progress("Checking the reply");
  const seen = desk && whole ? await new Watchers(desk, conversation).afterReply(message, reply) : null;

  const addCalls = callsOf(desk);
  await library.append(
    { subject: `Check the reply to ${message.id}`, actor: CARREL, reason: "Every reply is watched" },
    (draft, time) => {
      addCalls(draft);
      const now = draft.state.turns.get(message.id);
      if (!holds(worker, now) || now?.owed !== "watching" || worker.signal?.aborted) return;
      if (desk && reply && seen?.verification) {
        const { verification } = seen;
        const { threshold } = desk.cast.template;
        draft.add({
          type: "text.verified",
          text: pointerTo("turn", reply.id),
          verification,
          threshold,
          actor: agent("verifier"),
        });
      }
      if (seen) draftObservations(draft, time, conversation, seen, reply?.id);
      draft.add({ type: "turn.settled", turn: message.id });
    },
  );
}

/** Closing an issue ends its conversation with an audit of what no audit has read. The claim is on its last turn. */
export async function auditAtClose(worker: Worker, conversation: Conversation): Promise<void> {
  const { library } = worker;
  const turns = library.state.turns.where("conversation", conversation.id);
  const reply = turns.findLast(({ kind }) => kind === "reply");
  const owed = (): boolean => library.state.conversations.get(conversation.id)?.owesAudit === true;
  if (!reply || turns.some((turn) => turn.owed) || !(await secure(worker, reply.id, owed))) return;

  const payer = library.state.turns.get(reply.answers ?? "")?.actor ?? CARREL;
  const desk = deskIfPossible(worker, { setUp: conversation, payer });
  const seen = desk && (await new Watchers(desk, conversation).lastAudit());
  const addCalls = callsOf(desk);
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
function deskIfPossible({ library, search, signal }: Worker, occasion: Occasion): Desk | null {
  try {
    return deskFor(library, search, { ...occasion, signal });
  } catch (error) {
    if (error instanceof CarrelError && error.code === "bad-governance") return null;
    throw error;
  }
}

function draftObservations(
  draft: Drafting,
  time: string,
  { id: conversation }: Conversation,
  seen: Observations,
  after?: string,
): void {
  const proposed = proposeEdges(draft, time, {
    conversation,
    after,
    scribed: seen.scribed,
    missed: seen.missed,
  });
  for (const judgement of seen.judgements) {
    if (!proposed.has(judgement.edge) && !draft.state.edges.get(judgement.edge)) continue;
    draft.add({ type: "edge.judged", ...judgement, actor: agent(judgement.role) });
    if (judgement.verdict !== "wrong") continue;
    const finding = {
      kind: "wrong-edge",
      about: `edge:${judgement.edge}`,
      message: judgement.grounds,
      turn: after,
    };
    draft.finding(finding, agent(judgement.role));
  }
  for (const { role, message } of seen.failures) {
    draft.finding(
      {
        kind: "watcher-failed",
        about: `${role}:${after ?? conversation}`,
        message: `The ${role} could not do its work. ${message}`,
        turn: after,
      },
      CARREL,
    );
  }
  if (seen.auditedThrough)
    draft.add({
      type: "conversation.audited",
      conversation,
      through: seen.auditedThrough,
      actor: agent("auditor"),
    });
}
