import type { EventOf } from "../event.ts";
import type { PROPOSAL_EVENTS } from "../events/proposals.ts";
import type { Item } from "../rows.ts";
import { countUpTo, type Folding, type FoldsFor } from "./fold.ts";

export const PROPOSAL_FOLDS: FoldsFor<typeof PROPOSAL_EVENTS> = {
  "proposal.opened": ({ proposal: number, kind, title, reason, conversation, grows }, folding) => {
    countUpTo(folding.state, "proposal", number);
    folding.state.proposals.put(number, {
      number,
      kind,
      title,
      reason,
      actor: folding.actor,
      conversation: conversation ?? null,
      grows: grows ?? false,
      status: "open",
      emptied: false,
      basis: folding.link,
      changed: folding.time,
      pull: null,
      remark: null,
    });
  },

  "node.proposed": ({ node }, { state }) => {
    if (!state.nodes.get(node.code)) state.nodes.put(node.code, node);
  },

  "edge.proposed": (
    { proposal, edge: hash, gist, tuple, seq, filed, pointers, pins, conversation, after, originalTime },
    folding,
  ) => {
    const { state, actor } = folding;
    countUpTo(state, "edge", Number.parseInt(seq, 10));
    const ends = { subject: tuple.subject, object: tuple.object };
    const edge = { hash, gist, tuple, seq, filed, pointers, pins, conversation, by: actor };
    state.edges.put(hash, {
      ...edge,
      ...ends,
      ...(originalTime && { originalTime }),
      verifier: null,
      auditor: null,
    });
    state.map.shelf.put(seq, { seq, edge: hash });
    // An edge that quotes its sources leans on those, and not on all else that the same reply cited.
    const sources = pointers.filter((pointer) => pointer.startsWith("doc:"));
    if (!pins) state.map.lean(`edge:${hash}`, sources.length > 0 ? sources : pointers);
    if (after) state.turns.update(after, (reply) => ({ edges: [...reply.edges, hash] }));
    addItem({ key: `edge:${hash}`, proposal }, folding);
  },

  "holding.proposed": ({ proposal, holding, files }, folding) =>
    addItem(
      {
        key: `file:${holding.sha256}`,
        proposal,
        holding,
        files,
        turnsBefore: folding.state.counters.get().turn,
      },
      folding,
    ),

  "mending.proposed": ({ proposal, change, mending, files }, folding) =>
    addItem({ key: `mending:${change}`, proposal, mending, files }, folding),

  "change.proposed": ({ proposal, change, files }, folding) =>
    addItem({ key: `change:${change}`, proposal, files }, folding),

  "items.moved": ({ proposal, items }, folding) => {
    const undone = folding.state.items.among(items).filter(({ droppedFrom }) => droppedFrom === proposal);
    moveItems(items, proposal, "waiting", folding);
    markDropped(
      undone.map(({ key }) => key),
      undefined,
      folding,
    );
  },

  "proposal.shown": ({ proposal, pull, duplicates = [] }, { state }) =>
    state.proposals.update(proposal, (was) => ({
      pull,
      duplicates: [...(was.duplicates ?? []), ...duplicates],
    })),

  "proposal.remarked": ({ proposal, turn, stated }, { state }) =>
    state.proposals.update(proposal, ({ remark, remarks = [] }) => ({
      grows: false,
      remarks: [...remarks, turn],
      remark: remark?.stated && !stated ? remark : { turn, stated },
    })),

  "items.dropped": (drop, folding) => {
    refuse(drop, folding);
    markDropped(drop.items, drop.proposal, folding);
  },

  "proposal.merged": ({ proposal, items, said }, folding) => {
    folding.state.proposals.update(proposal, { status: "merged", merged: folding.time, mergeSaid: said });
    moveItems(items, proposal, "accepted", folding);
    markDropped(items, undefined, folding);
  },

  "proposal.rejected": (rejection, folding) => {
    folding.state.proposals.update(rejection.proposal, { status: "rejected" });
    refuse(rejection, folding);
  },

  "proposal.reopened": ({ proposal, items }, folding) => {
    folding.state.proposals.update(proposal, { status: "open", grows: false, emptied: false });
    moveItems(items, proposal, "waiting", folding);
  },
  "head.approved": ({ commit }, { state: { approvals }, actor }) =>
    approvals.put(commit, { by: [...(approvals.get(commit)?.by ?? []), actor] }),
  "node.marked": ({ code, account }, folding) => {
    folding.state.map.personal.put(code, { code, account });
    redrawOpen("edges", folding);
  },
};

export function addItem(item: Omit<Item, "status">, { state, link, time }: Folding): void {
  state.items.put(item.key, { ...item, status: "waiting" });
  if (state.proposals.get(item.proposal)?.basis.entry !== link.entry)
    state.proposals.update(item.proposal, { basis: link, changed: time });
}

function refuse(
  { proposal, items, reason, reasonFrom }: EventOf<"items.dropped" | "proposal.rejected">,
  folding: Folding,
): void {
  moveItems(items, proposal, "rejected", folding);
  const refusal = { by: folding.actor, time: folding.time, reason, reasonFrom };
  for (const key of items) folding.state.items.update(key, { refusal });
}

function markDropped(keys: string[], droppedFrom: number | undefined, { state }: Folding): void {
  for (const { key } of state.items.among(keys).filter((item) => item.droppedFrom !== droppedFrom)) {
    state.items.update(key, { droppedFrom });
    const [kind, hash = ""] = key.split(":");
    if (kind === "edge") state.redecided.put(hash, { hash });
  }
}

/** Moves items to a proposal with a new status. An open proposal with nothing left to decide is over. */
function moveItems(
  keys: string[],
  proposal: number,
  status: Item["status"],
  { state, link, time }: Folding,
): void {
  const touched = new Set([proposal, ...keys.flatMap((key) => state.items.get(key)?.proposal ?? [])]);
  for (const key of keys) state.items.update(key, { proposal, status, refusal: undefined });
  for (const number of touched) {
    const emptied = state.proposals.get(number)?.status === "open" && state.waitingIn(number).length === 0;
    state.proposals.update(number, {
      basis: link,
      changed: time,
      ...(emptied && { status: "rejected", emptied }),
    });
  }
}

/** Marks a proposal's branch to be built afresh, since its files may have to change. */
export function redraw(proposal: number, { state, link, time }: Folding): void {
  state.proposals.update(proposal, { basis: link, changed: time, redrawn: link.entry });
}

export function redrawOpen(kind: string, folding: Folding): void {
  for (const open of folding.state.proposals.where("status", "open"))
    if (open.kind === kind) redraw(open.number, folding);
}
