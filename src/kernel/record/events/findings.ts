import { z } from "zod";
import { TurnId } from "./conversation.ts";

export const Disposition = z.enum(["fixed", "later", "expected"]);
export type Disposition = z.infer<typeof Disposition>;

/** What code made of a fix. `unverifiable` means that it has no way to tell. */
export const FixOutcome = z.enum(["confirmed", "reopened", "unverifiable"]);
export type FixOutcome = z.infer<typeof FixOutcome>;

const Named = { kind: z.string(), about: z.string() };

/** What follows a `finding.raised`. `command` is the turn that asked, through which its reason can be withheld. */
export const FINDING_EVENTS = [
  /** An administrator looked, so no finding before this is new. */
  z.object({ type: z.literal("findings.seen") }),
  z.object({
    type: z.literal("finding.disposed"),
    ...Named,
    disposition: Disposition,
    reason: z.string(),
    command: TurnId.optional(),
  }),
  /** `grounds` are code's words, and quote no turn. */
  z.object({ type: z.literal("fix.checked"), ...Named, outcome: FixOutcome, grounds: z.string() }),
  /** So many findings came within so many replies. It is shown under the reply `turn`. */
  z.object({ type: z.literal("burst.noticed"), findings: z.int(), turns: z.int(), turn: TurnId }),
  /** A person's score for a reply. The verifier's stays beside it. */
  z.object({
    type: z.literal("score.overridden"),
    turn: TurnId,
    score: z.int().min(0).max(100),
    reason: z.string(),
    command: TurnId.optional(),
  }),
  /** Until then, only this worker may open the dashboard issue. */
  z.object({ type: z.literal("dashboard.claimed"), worker: z.string(), until: z.string() }),
  z.object({ type: z.literal("dashboard.shown"), thread: z.int() }),
] as const;
