import { agent, CARREL } from "../../base/core/actor.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { proposeEdges } from "../../kernel/proposals/edges.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { EdgeJudgement, Verification } from "../../kernel/record/events/agents.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";
import {
  INVENTED_CITATION,
  LOW_SCORE,
  MISQUOTATION,
  MISSED_EDGE,
  UNSUPPORTED_EDGE,
  WATCHER_FAILED,
  WRONG_EDGE,
} from "./finding-kinds.ts";
import type { Observations } from "./roles/watchers.ts";

const DOUBTS: Partial<Record<EdgeJudgement["verdict"], string>> = {
  wrong: WRONG_EDGE,
  contradicted: UNSUPPORTED_EDGE,
  unsupported: UNSUPPORTED_EDGE,
};

/** Puts what the watchers saw into an entry. Returns the hashes of the edges that were new. */
export function draftObservations(
  draft: Drafting,
  time: string,
  { id: conversation }: Conversation,
  seen: Observations,
  after?: string,
): Set<string> {
  const { scribed, missed } = seen;
  const proposed = proposeEdges(draft, time, { conversation, after, scribed, missed });
  for (const judgement of seen.judgements) {
    if (!proposed.has(judgement.edge) && !draft.state.edges.get(judgement.edge)) continue;
    draft.add({ type: "edge.judged", ...judgement, actor: agent(judgement.role) });
    const kind = DOUBTS[judgement.verdict];
    const finding = { about: `edge:${judgement.edge}`, message: judgement.grounds, turn: after };
    if (kind) draft.finding({ kind, ...finding }, agent(judgement.role));
  }
  for (const { hash, by } of missed.filter(({ hash }) => proposed.has(hash))) {
    const message = `The ${by} found a relation that the scribe had not filed.`;
    draft.finding({ kind: MISSED_EDGE, about: `edge:${hash}`, message, turn: after }, agent(by));
  }
  for (const { role, message } of seen.failures)
    draftFailure(draft, role, message, after ?? conversation, after);
  const unchecked = seen.judgements.find(
    ({ role, verdict }) => role === "verifier" && verdict === "unchecked",
  );
  if (unchecked) draftFailure(draft, unchecked.role, unchecked.grounds, after ?? conversation, after);
  const through = seen.auditedThrough;
  if (through) draft.add({ type: "conversation.audited", conversation, through, actor: agent("auditor") });
  for (const { role, binding, text } of seen.remarks) {
    const answer = { binding, citations: [], recalled: [], framing: [], truncated: false };
    draft.turn({ conversation, kind: "remark", about: after, actor: agent(role), text, answer });
  }
  return proposed;
}

/** Raises what code finds in a reply's citations. */
export function draftCitationFindings(draft: Drafting, { id: turn, answer }: Turn): void {
  const raise = (kind: string, message: string): void =>
    draft.finding({ kind, about: pointerTo("turn", turn), message, turn }, CARREL);
  if (answer?.citations.some(({ invented }) => invented))
    raise(INVENTED_CITATION, "The reply cites a source that its model was not shown.");
  if (answer?.citations.some(({ misquoted }) => misquoted))
    raise(MISQUOTATION, "The reply quotes words that are not in the passage that it cites.");
}

/** Records a reply's score, with a finding if it is low or the verifier failed. */
export function draftScore(
  draft: Drafting,
  turn: string,
  verification: Verification,
  threshold: number,
): void {
  const [text, actor] = [pointerTo("turn", turn), agent("verifier")];
  const { score, unscored } = verification;
  draft.add({ type: "text.verified", text, verification, threshold, actor });
  if (score !== null && score < threshold) {
    const message = `The reply scored ${score}%, below the threshold of ${threshold}%.`;
    draft.finding({ kind: LOW_SCORE, about: text, message, turn }, actor);
  }
  // With no claims, or no holdings, there was nothing for it to do.
  if (unscored && !unscored.cause.startsWith("no-"))
    draftFailure(draft, actor.name, unscored.message, turn, turn);
}

function draftFailure(draft: Drafting, role: string, why: string, occasion: string, turn?: string): void {
  const message = `The ${role} could not do its work. ${why}`;
  draft.finding({ kind: WATCHER_FAILED, about: `${role}:${occasion}`, message, turn }, CARREL);
}
