import type { Observations } from "../agents/watchers.ts";
import { agent, CARREL } from "../core/actor.ts";
import { proposeEdges } from "../proposals/edges.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation } from "../record/rows.ts";

/** Puts what the watchers saw into an entry. Returns the hashes of the edges that were new. */
export function draftObservations(
  draft: Drafting,
  time: string,
  { id: conversation }: Conversation,
  seen: Observations,
  after?: string,
): Set<string> {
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
  for (const { role, binding, text } of seen.remarks) {
    const answer = { binding, citations: [], recalled: [], framing: [], truncated: false };
    draft.turn({ conversation, kind: "remark", about: after, actor: agent(role), text, answer });
  }
  return proposed;
}
