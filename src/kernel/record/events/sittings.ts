import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { ConversationId, TurnId } from "./conversation.ts";

export const SittingNumber = z.int().min(1);

export const Json = z.json();
export type Json = z.infer<typeof Json>;

/** A lens is a framework, a voice has a charter and a memory, and an officer only does a form's clerical work. */
export const Tier = z.enum(["lens", "voice", "officer"]);
export type Tier = z.infer<typeof Tier>;

export const Sitter = z.object({ tier: Tier, id: z.string(), name: z.string(), binding: z.string() });
export type Sitter = z.infer<typeof Sitter>;

const sitting = SittingNumber;

export const SITTING_EVENTS = [
  z.object({
    type: z.literal("sitting.opened"),
    sitting,
    form: z.string(),
    mode: z.string(),
    settings: z.record(z.string(), z.string()),
    conversation: ConversationId,
    /** The command that convened it. Whoever holds this turn's claim holds the sitting. */
    turn: TurnId,
    topic: PointerText.nullable(),
    seed: z.string(),
    calls: z.object({ least: z.int().min(0), most: z.int().min(0) }),
    bindings: z.array(z.string()),
    /** Nothing is shown of it, unless someone goes to look. */
    silent: z.literal(true).optional(),
  }),
  /** A step is taken once. With `absent` its seat gave no answer, and with `returned` the answer was sent back. */
  z.object({
    type: z.literal("sitting.stepped"),
    sitting,
    step: z.string(),
    value: Json,
    seat: Sitter.optional(),
    manifest: Sha256.optional(),
    speech: TurnId.optional(),
    absent: z.object({ cause: z.string(), message: z.string() }).optional(),
    returned: z.string().optional(),
  }),
  z.object({ type: z.literal("sitting.adjourned"), sitting, reason: z.string() }),
  z.object({ type: z.literal("sitting.suspended"), sitting, cause: z.string() }),
  z.object({ type: z.literal("sitting.reconvened"), sitting }),
  z.object({
    type: z.literal("sitting.closed"),
    sitting,
    outcome: z.enum(["complete", "adjourned"]),
    result: TurnId.nullable(),
    folder: z.string(),
    /** What its form will want to know of it at a later sitting. */
    facts: z.record(z.string(), Json),
  }),
  z.object({
    type: z.literal("memory.extended"),
    voice: z.string(),
    sitting,
    lines: z.array(z.string()),
  }),
] as const;
