import type { Actor } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { disclosed } from "../disclosure/disclose.ts";
import type { LibraryView } from "../library/view.ts";
import type { Pin } from "../map/filing.ts";
import { SUPERSEDES } from "../map/legend.ts";
import { edgeEnd, edgeGist, edgeHash, type Tuple } from "../map/tuple.ts";
import type { Drafting } from "../record/drafting.ts";
import type { ProposalKind } from "../record/events/proposals.ts";

/** An entry in the making, and the proposal that its changes go into. */
export interface Proposing {
  draft: Drafting;
  view: LibraryView;
  time: string;
  actor: Actor;
  proposal: number;
  reason: string;
}

/** The reason reaches `main` in plain text, in the files that are proposed, so it names no personal node. */
export function begin(
  { draft, view, time, actor }: Omit<Proposing, "proposal" | "reason">,
  opening: { kind: ProposalKind; title: string; reason: string },
): Proposing {
  const reason = disclosed(view, opening.reason);
  return { draft, view, time, actor, reason, proposal: draft.proposal(opening, actor) };
}

/** The same change can be proposed twice, so its id is that of its proposal and its subject together. */
export function changeId(proposal: number, subject: string): string {
  return sha256(`${proposal} ${subject}`);
}

export interface Grounding {
  pointers: string[];
  conversation: string;
  pins?: Pin[];
  originalTime?: string;
}

export function fileEdge(
  { draft, view, time, actor, proposal }: Proposing,
  tuple: Tuple,
  { pointers, conversation, pins, originalTime }: Grounding,
): Pin {
  const legend = view.main.rules.legend();
  const [hash, gist, seq] = [edgeHash(tuple, legend), edgeGist(tuple, legend), draft.nextSeq()];
  const edge = {
    edge: hash,
    gist,
    tuple,
    seq,
    filed: time,
    pointers,
    pins,
    ...(originalTime && { originalTime }),
  };
  draft.add({ type: "edge.proposed", proposal, ...edge, conversation, actor });
  return { seq, filed: time, hash };
}

export function supersession(successor: string, old: string): Tuple {
  return { subject: edgeEnd(successor), operator: SUPERSEDES, object: edgeEnd(old), mechanism: null };
}

export function supersede(proposing: Proposing, successor: Pin, old: Pin, grounding: Grounding): void {
  const pins = [successor, old].map(({ seq, filed, hash }) => ({ seq, filed, hash }));
  fileEdge(proposing, supersession(successor.hash, old.hash), { ...grounding, pins });
}
