import type { EventOf } from "../event.ts";
import type { MAP_EVENTS } from "../events/map.ts";
import type { Folding, FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const MAP_FOLDS: FoldsFor<typeof MAP_EVENTS> = {
  "node.amended": addChange,

  "node.marked": ({ code, account }, folding) => {
    const { map, proposals } = folding.state;
    map.personal.put(code, { code, account });
    const open = proposals
      .where("status", "open")
      .filter(({ kind }) => ["edges", "map", "migration"].includes(kind));
    for (const { number } of open) redraw(number, folding);
  },

  "edge.renumbered": (event, folding) => {
    const { edge, seq } = event;
    folding.state.map.shelf.put(seq, { seq, edge });
    if (event.change) return addChange(event, folding);
    folding.state.edges.update(edge, { seq });
    redraw(event.proposal, folding);
  },

  "retraction.proposed": addChange,

  // It is there to be read by people.
  "personal.decoded": () => {},

  "conflict.noticed": ({ type: _, ...conflict }, { state, time }) =>
    state.map.conflicts.put(conflict.conflict, { ...conflict, time, settled: false }),

  "conflict.settled": ({ conflict }, { state }) => state.map.conflicts.update(conflict, { settled: true }),
};

function addChange(
  event: EventOf<"node.amended" | "edge.renumbered" | "retraction.proposed">,
  folding: Folding,
): void {
  const subject = "code" in event ? event.code : "edge" in event ? event.edge : event.id;
  const byAgent = folding.actor.kind === "agent";
  folding.state.map.changes.put(event.change ?? "", { ...event, time: folding.time, subject, byAgent });
  addItem({ key: `map:${event.change}`, proposal: event.proposal }, folding);
}

/** Its files may have to be different, so it is built afresh. */
function redraw(proposal: number, { state, link, time }: Folding): void {
  state.proposals.update(proposal, { basis: link, changed: time, redrawn: link.entry });
}
