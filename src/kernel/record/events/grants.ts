import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { TurnId } from "./conversation.ts";

/** Each use names the grant that allowed it, and the message that was being answered. */
const Use = { grant: z.string(), turn: TurnId };

export const Ending = z.enum(["exited", "timed-out", "revoked", "stopped", "failed"]);
export type Ending = z.infer<typeof Ending>;

export const GRANT_EVENTS = [
  /** `file` is the text of grants/<grant>.yml, and `sha256` its hash. */
  z.object({
    type: z.literal("grant.proposed"),
    proposal: z.int().min(1),
    grant: z.string(),
    sha256: Sha256,
    file: z.string(),
  }),
  z.object({ type: z.literal("grant.revoked"), grant: z.string(), reason: z.string() }),
  z.object({
    type: z.literal("draft.written"),
    ...Use,
    name: z.string(),
    version: z.int().min(1),
    path: z.string(),
  }),
  z.object({ type: z.literal("command.started"), ...Use, command: z.string(), run: z.array(z.string()) }),
  z.object({
    type: z.literal("command.ended"),
    ...Use,
    command: z.string(),
    ending: Ending,
    code: z.int().nullable(),
    /** The blob of what it printed. */
    output: Sha256,
  }),
] as const;
