import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { Tables } from "../../base/external/table.ts";
import { Seq } from "../../kernel/map/filing.ts";
import { MapNode, NodeCode } from "../../kernel/map/node.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import type { Folding, RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem, redraw, redrawOpen } from "../../kernel/record/folds/proposals.ts";

const proposal = z.int().min(1);

/** What can be changed in a node. Its code cannot, and it is made personal by an event of its own. */
export const NodeFields = MapNode.pick({ label: true, hanzi: true, dewey: true, "same-as": true })
  .extend({ aliases: z.array(z.string().min(1)) })
  .partial();
export type NodeFields = z.infer<typeof NodeFields>;

const EVENTS = [
  /** With no fields, it only writes the node's files again as they should now be. */
  z.object({ type: z.literal("node.amended"), proposal, change: Sha256, code: NodeCode, fields: NodeFields }),
  /** `change` is there when the edge is on `main` already, so that its file must be moved by a merge. */
  z.object({
    type: z.literal("edge.renumbered"),
    proposal,
    change: Sha256.optional(),
    edge: Sha256,
    seq: Seq,
    reason: z.string(),
  }),
  z.object({
    type: z.literal("retraction.proposed"),
    proposal,
    change: Sha256,
    of: z.enum(["edge", "work"]),
    /** An edge's structural hash, or a work's id. */
    id: z.string(),
    /** The work that supersedes it. */
    successor: z.string().optional(),
    reason: z.string(),
  }),
  z.object({ type: z.literal("personal.decoded"), edges: z.array(Sha256), reason: z.string() }),
  /** These edges disagree about the person who has this account. */
  z.object({
    type: z.literal("conflict.noticed"),
    conflict: z.int().min(1),
    account: z.string(),
    edges: z.array(Sha256),
  }),
  z.object({
    type: z.literal("conflict.settled"),
    conflict: z.int().min(1),
    wrong: z.array(Sha256),
    reason: z.string(),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

type ChangeEvent = EventOf<"node.amended" | "edge.renumbered" | "retraction.proposed">;

export type MapChange = ChangeEvent & {
  time: string;
  /** What it is about: a node's code, an edge's hash or a work's id. */
  subject: string;
  byAgent: boolean;
};

export interface Conflict extends Omit<EventOf<"conflict.noticed">, "type"> {
  time: string;
  settled: boolean;
}

export class CurationTables extends Tables {
  readonly changes = this.table<MapChange>("map_changes", ["subject"]);
  readonly conflicts = this.table<Conflict>("conflicts", ["settled"]);
}

export const CURATION_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: CurationTables,
  folds: {
    "node.amended": addChange,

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
      state.of(CurationTables).conflicts.put(conflict.conflict, { ...conflict, time, settled: false }),

    "conflict.settled": ({ conflict }, { state }) =>
      state.of(CurationTables).conflicts.update(conflict, { settled: true }),
    "node.marked": (_, folding) => redrawOpen("map", folding),
    "proposal.merged": ({ items }, { state }) => {
      const ids = items.map((key) => key.replace(/^map:/, ""));
      for (const change of state.of(CurationTables).changes.among(ids))
        if (change.type === "edge.renumbered") state.edges.update(change.edge, { seq: change.seq });
    },
  },
};

function addChange(event: ChangeEvent, folding: Folding): void {
  const { state, time, actor } = folding;
  const subject = "code" in event ? event.code : "edge" in event ? event.edge : event.id;
  const byAgent = actor.kind === "agent";
  state.of(CurationTables).changes.put(event.change ?? "", { ...event, time, subject, byAgent });
  addItem({ key: `map:${event.change}`, proposal: event.proposal }, folding);
}
