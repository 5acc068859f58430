import { z } from "zod";
import { Oid, Sha256 } from "../../../base/core/hash.ts";
import { TurnId } from "./conversation.ts";

export const AmendmentKind = z.enum(["operator", "node", "role"]);
export type AmendmentKind = z.infer<typeof AmendmentKind>;

export const AMENDMENT_EVENTS = [
  z.object({
    type: z.literal("amendment.proposed"),
    proposal: z.int().min(1),
    /** The hash of `<kind> <name>`, so that one which was refused cannot return in other words. */
    amendment: Sha256,
    kind: AmendmentKind,
    name: z.string(),
    /** As it would stand in legend.yml, the registry or roles.yml. */
    entry: z.record(z.string(), z.unknown()),
    definition: z.string(),
    test: z.string(),
    edges: z.array(Sha256),
    nearest: z.string().nullable(),
    /** What is wrong with the nearest entry. */
    because: z.string(),
    /** The message that a role was answering when it proposed this. */
    turn: TurnId.optional(),
  }),
  /** One administrator's approval of a commit, under the two-person rule. */
  z.object({ type: z.literal("head.approved"), commit: Oid, reason: z.string() }),
] as const;
