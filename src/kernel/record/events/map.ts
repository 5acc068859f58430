import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { Seq } from "../../map/filing.ts";
import { MapNode, NodeCode } from "../../map/node.ts";

const proposal = z.int().min(1);

/** What can be changed in a node. Its code cannot, and it is made personal by an event of its own. */
export const NodeFields = MapNode.pick({ label: true, hanzi: true, dewey: true, "same-as": true })
  .extend({ aliases: z.array(z.string().min(1)) })
  .partial();
export type NodeFields = z.infer<typeof NodeFields>;

export const MAP_EVENTS = [
  /** With no fields, it only writes the node's files again as they should now be. */
  z.object({ type: z.literal("node.amended"), proposal, change: Sha256, code: NodeCode, fields: NodeFields }),
  /** It holds at once. A null account makes the node an ordinary one again. */
  z.object({
    type: z.literal("node.marked"),
    code: NodeCode,
    account: z.string().nullable(),
    reason: z.string(),
  }),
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
