import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { Tokens } from "./agents.ts";
import { ConversationId, TurnId } from "./conversation.ts";

/** What embeddings are listed under, where spending is told by role. */
export const EMBEDDER = "embeddings";

/** Neither event holds a word of what was asked, so withholding a turn leaves nothing behind here. */
export const RETRIEVAL_EVENTS = [
  /** One request to an embedding model. `tokens` and `payer` are as in `call.made`. */
  z.object({
    type: z.literal("texts.embedded"),
    binding: z.string(),
    of: z.enum(["passages", "queries"]),
    texts: z.int().min(1),
    outcome: z.enum(["complete", "failed"]),
    tokens: Tokens,
    payer: z.string(),
    turn: TurnId.optional(),
    conversation: ConversationId.optional(),
    sitting: z.int().min(1).optional(),
  }),
  /** One search of the holdings while embeddings were on, with all that its fusion depended on. */
  z.object({
    type: z.literal("retrieval.made"),
    binding: z.string(),
    query: Sha256,
    floor: z.number(),
    /** The two rankings that were fused, each best first. */
    keywords: z.array(PointerText),
    near: z.array(z.object({ pointer: PointerText, similarity: z.number() })),
    /** Why some or all of the holdings were searched by keyword alone. */
    shortfall: z.enum(["backlog", "over-budget", "failed"]).nullable(),
    turn: TurnId.optional(),
  }),
] as const;
