import { z } from "zod";
import { Oid, Sha256 } from "../../../base/core/hash.ts";
import { FiledEdge } from "../../map/filing.ts";
import { MapNode, NodeCode } from "../../map/node.ts";
import { ConversationId, TurnId } from "./conversation.ts";

/** `edges`, `holdings`, `change`, or a kind that a feature declares. */
export const ProposalKind = z.string().regex(/^[a-z]+$/);
export type ProposalKind = string;

/** One thing to decide: `edge:<structural hash>`, `file:<SHA-256 of a master>`, or another kind and the hash of its content. */
export const ItemKey = z.string().regex(/^[a-z]+:[0-9a-f]{64}$/);

/** A file for `main`, by its git object id; null removes it. The bytes travel on the proposal's branch only. */
export const ProposedFile = z.object({ path: z.string(), oid: Oid.nullable() });
export type ProposedFile = z.infer<typeof ProposedFile>;

export const Identifiers = z.object({
  doi: z.string().nullable(),
  arxiv: z.string().nullable(),
  isbn: z.string().nullable(),
  ssrn: z.string().nullable(),
});

export const Holding = z.object({
  sha256: Sha256,
  name: z.string(),
  title: z.string().nullable(),
  outcome: z.enum(["shelved", "quarantined"]),
  flags: z.array(z.string()),
  /** Why it is quarantined. */
  reason: z.string().nullable(),
  /** The id of the work that it is a file of. */
  work: z.string().optional(),
  identifiers: Identifiers.optional(),
});
export type Holding = z.infer<typeof Holding>;

/** `was` is empty for a sentence that is new, and `now` for one that is gone. */
const ChangedSentence = z.object({ was: z.string(), now: z.string(), numbers: z.boolean() });
export type ChangedSentence = z.infer<typeof ChangedSentence>;

/** How a file's new access copy differs from the one that it replaces. */
const Reread = z.object({
  name: z.string(),
  title: z.string(),
  /** The title that the file is now seen to have, if the catalogue took another from it. */
  titleNow: z.string().optional(),
  copy: Sha256,
  replaces: Sha256.nullable(),
  extractor: z.string(),
  flags: z.array(z.string()),
  /** How many sentences changed, and how many of those in their numbers. `changes` has the first, numbers first. */
  changed: z.int().min(0),
  numbers: z.int().min(0),
  changes: z.array(ChangedSentence),
  /** What quoted a changed sentence. */
  edges: z.array(z.object({ hash: Sha256, seq: z.string() })),
  drafts: z.array(z.object({ kind: z.string(), name: z.string(), version: z.int() })),
});
export type Reread = z.infer<typeof Reread>;

const Tagging = z.object({
  tag: z.string(),
  /** The work's. */
  title: z.string(),
  remove: z.literal(true).optional(),
  /** It is a folder's name, and she did not ask for it. */
  offered: z.literal(true).optional(),
});
export type Tagging = z.infer<typeof Tagging>;

/** A change to the catalogue that brings no new master. */
export const Mending = z.object({
  kind: z.enum(["duplicate", "correction", "release", "move", "reread", "entry"]),
  /** The id of the file, or for a correction or an entry, of the work. */
  subject: z.string(),
  /** What she is asked to approve, as plain text. */
  summary: z.string(),
  reread: Reread.optional(),
  tagging: Tagging.optional(),
  /** Set on an entry of a catalogue. `marks` are sentences for her, such as that its file was not found. */
  entry: z.object({ isNew: z.boolean(), hasText: z.boolean(), marks: z.array(z.string()) }).optional(),
});
export type Mending = z.infer<typeof Mending>;

const proposal = z.int().min(1);

const Decision = {
  proposal,
  /** The commit that she was looking at. Null when the proposal had no branch yet. */
  head: Oid.nullable(),
  items: z.array(ItemKey),
  reason: z.string(),
  /** `proposal`: she gave no reason, so the proposal's own stands in. */
  reasonFrom: z.enum(["administrator", "proposal"]),
};

export const PROPOSAL_EVENTS = [
  z.object({
    type: z.literal("proposal.opened"),
    proposal,
    kind: ProposalKind,
    title: z.string(),
    reason: z.string(),
    conversation: ConversationId.optional(),
    /** Set when the conversation's later edges join it. */
    grows: z.literal(true).optional(),
  }),
  z.object({ type: z.literal("node.proposed"), node: MapNode }),
  z.object({
    type: z.literal("edge.proposed"),
    proposal,
    edge: Sha256,
    gist: Sha256,
    ...FiledEdge.shape,
    conversation: ConversationId,
    /** The reply after which it was proposed. */
    after: TurnId.optional(),
    /** The operator that was meant, and that the legend lacks. The edge is `RT` meanwhile. */
    wants: z.string().optional(),
    /** The time in the name of the file from which it was imported. */
    originalTime: z.string().optional(),
  }),
  z.object({ type: z.literal("holding.proposed"), proposal, holding: Holding, files: z.array(ProposedFile) }),
  z.object({
    type: z.literal("mending.proposed"),
    proposal,
    change: Sha256,
    mending: Mending,
    files: z.array(ProposedFile),
  }),
  z.object({ type: z.literal("change.proposed"), proposal, change: Sha256, files: z.array(ProposedFile) }),
  /** Undecided items, or refused ones that she wants to see again, go to this proposal. */
  z.object({ type: z.literal("items.moved"), proposal, items: z.array(ItemKey), reason: z.string() }),
  z.object({
    type: z.literal("proposal.shown"),
    proposal,
    pull: z.int(),
    /** Its other pull requests, which were closed as duplicates of this one. */
    duplicates: z.array(z.int()).optional(),
  }),
  /** An administrator commented: the proposal stops growing. `stated` marks a `/reason`. */
  z.object({ type: z.literal("proposal.remarked"), proposal, turn: TurnId, stated: z.boolean() }),
  z.object({ type: z.literal("items.dropped"), ...Decision }),
  z.object({
    type: z.literal("proposal.merged"),
    ...Decision,
    commit: Oid,
    /** When she merged, by the forge's clock. */
    said: z.string().optional(),
  }),
  z.object({ type: z.literal("proposal.rejected"), ...Decision }),
  z.object({ type: z.literal("proposal.reopened"), proposal, items: z.array(ItemKey) }),
  /** One administrator's approval of a commit, under the two-person rule. */
  z.object({ type: z.literal("head.approved"), commit: Oid, reason: z.string() }),
  /** It holds at once. A null account makes the node an ordinary one again. */
  z.object({
    type: z.literal("node.marked"),
    code: NodeCode,
    account: z.string().nullable(),
    reason: z.string(),
  }),
] as const;
