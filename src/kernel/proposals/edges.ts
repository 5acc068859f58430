import { agent } from "../../base/core/actor.ts";
import { LIMITS } from "../../base/core/limits.ts";
import type { Candidate } from "../agents/candidates.ts";
import type { Drafting } from "../record/drafting.ts";

export interface NewEdges {
  conversation: string;
  /** The reply that they follow; absent at a conversation's last audit. */
  after?: string | undefined;
  /** Those that the scribe drafted, and those that the auditor found it had missed. */
  scribed: Candidate[];
  missed: Candidate[];
}

/**
 * Numbers new edges and files them in proposals. The conversation's own grows by a few edges a turn until it is
 * full; what an audit finds beyond that makes a proposal of its own. Returns the hashes of the edges that were new.
 */
export function proposeEdges(
  draft: Drafting,
  time: string,
  { conversation, after, scribed, missed }: NewEdges,
): Set<string> {
  const { state } = draft;
  const fresh = [...scribed, ...missed].filter(({ gist }) => state.edges.where("gist", gist).length === 0);
  const newCodes = new Set<string>();
  const file = (proposal: number, { hash, gist, tuple, pointers, nodes, by, wants }: Candidate): void => {
    const actor = agent(by);
    for (const node of nodes.filter(({ code }) => !newCodes.has(code) && !state.nodes.get(code))) {
      newCodes.add(node.code);
      draft.add({ type: "node.proposed", node, actor });
    }
    const edge = { edge: hash, gist, tuple, seq: draft.nextSeq(), filed: time, pointers, wants };
    draft.add({ type: "edge.proposed", proposal, ...edge, conversation, after, actor });
  };

  const growing = state.proposals
    .where("conversation", conversation)
    .findLast(({ status, grows }) => status === "open" && grows);
  let target = growing?.number;
  let size = target ? state.items.where("proposal", target).length : 0;
  for (const candidate of fresh.slice(0, LIMITS.edgesPerTurn)) {
    if (!target || size >= LIMITS.edgesPerProposal) {
      const reason = `Keep on the map what conversation ${conversation} established`;
      const title = `Edges from conversation ${conversation}`;
      target = draft.proposal(
        { kind: "edges", title, reason, conversation, grows: true },
        agent(candidate.by),
      );
      size = 0;
    }
    file(target, candidate);
    size++;
  }

  const overflow = fresh.slice(LIMITS.edgesPerTurn);
  if (overflow[0]) {
    const title = `Edges that were missed in conversation ${conversation}`;
    const reason = `An audit of conversation ${conversation} found relations that the scribe had not filed`;
    const proposal = draft.proposal({ kind: "edges", title, reason, conversation }, agent(overflow[0].by));
    for (const candidate of overflow) file(proposal, candidate);
  }
  return new Set(fresh.map(({ hash }) => hash));
}
