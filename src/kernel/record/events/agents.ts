import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";
import { ConversationId, KeptTo, TurnId } from "./conversation.ts";

export const CallOutcome = z.enum(["complete", "tool-use", "refused", "truncated", "invalid", "failed"]);

export const Tokens = z.object({
  input: z.int().min(0),
  cached: z.int().min(0),
  cacheWritten: z.int().min(0).optional(),
  output: z.int().min(0),
});
export type Tokens = z.infer<typeof Tokens>;

export const ClaimVerdict = z.enum(["supported", "contradicted", "unsupported"]);
export type ClaimVerdict = z.infer<typeof ClaimVerdict>;

/** What the local entailment model did with a claim that its wording did not settle. */
export const EntailmentCheck = z.object({
  model: z.string(),
  outcome: z.enum(["judged", "nothing-close", "over-limit", "language", "failed"]),
});
export type EntailmentCheck = z.infer<typeof EntailmentCheck>;

export const Ruling = z.object({
  claim: PointerText,
  evidence: z.array(PointerText),
  grounds: z.string(),
  verdict: ClaimVerdict,
  /** Absent for a claim about the holdings. Only those count towards the score. */
  kind: z.enum(["inference", "not-found"]).optional(),
  /** What it cites: passages, or whole copies where it names a work. */
  cites: z.array(PointerText).optional(),
  /** It is true by `evidence`, and is not in what it cites. */
  miscited: z.literal(true).optional(),
  /** Why it is unsupported, where that is more than that nothing was found. */
  fault: z.enum(["overstated", "number", "quotation", "retracted", "not-held"]).optional(),
  /** All its evidence is notes. */
  fromNotes: z.literal(true).optional(),
  /** One of those only names no author, and may not be hers. */
  unsigned: z.literal(true).optional(),
  entailment: EntailmentCheck.optional(),
  /** Where `offline` disagrees with a hosted verifier. `model` is null when wording settled it. */
  secondOpinion: z
    .object({ verdict: ClaimVerdict, evidence: z.array(PointerText), model: z.string().nullable() })
    .optional(),
});
export type Ruling = z.infer<typeof Ruling>;

/** A sentence that rests on general knowledge or on a picture, or that claims nothing. */
export const OtherSentence = z.object({ claim: PointerText, kind: z.enum(["general", "picture", "none"]) });
export type OtherSentence = z.infer<typeof OtherSentence>;

/** The verifier's work on one text. `score` is null exactly when `unscored` says why. */
export const Verification = z.object({
  binding: z.string(),
  score: z.int().min(0).max(100).nullable(),
  rulings: z.array(Ruling),
  /** Claims past the most that one verification takes. */
  skipped: z.int().min(0),
  /** Every sentence that has no ruling. Scores from before sentences were sorted have no such list. */
  others: z.array(OtherSentence).optional(),
  unscored: z.object({ cause: z.string(), message: z.string() }).nullable(),
  keptTo: KeptTo.optional(),
});
export type Verification = z.infer<typeof Verification>;

/** From the weakest to the strongest. `unchecked` is no opinion: its grounds say why the check could not run. */
export const EDGE_VERDICTS = [
  "wrong",
  "contradicted",
  "unsupported",
  "unchecked",
  "partial",
  "supported",
  "sound",
] as const;

export const EdgeJudgement = z.object({
  edge: Sha256,
  role: z.enum(["verifier", "auditor"]),
  binding: z.string(),
  evidence: z.array(PointerText),
  grounds: z.string(),
  verdict: z.enum(EDGE_VERDICTS),
});
export type EdgeJudgement = z.infer<typeof EdgeJudgement>;

/** A share of the caps, set aside for calls that the record does not have yet. */
export const Reservation = z.object({
  holder: z.string(),
  payer: z.string(),
  tokens: z.int().min(0),
  /** In the library's currency. */
  cost: z.number().min(0),
  until: z.string(),
  /** It lapses as soon as this worker's claim on the turn does, or nothing more is owed to the turn. */
  claim: z.object({ turn: TurnId, worker: z.string() }).optional(),
  /** All of it is spent already, and its holder waits for room to go on. */
  spent: z.literal(true).optional(),
});
export type Reservation = z.infer<typeof Reservation>;

/** What a request to a model used, and which budgets it counts against. */
const Billing = {
  /** The provider's figures, or an estimate where it gave none. */
  tokens: Tokens,
  /** The id, or failing that the name, of the person whose budget pays. */
  payer: z.string(),
  turn: TurnId.optional(),
  /** For a call that serves a conversation, and no one turn of it. */
  conversation: ConversationId.optional(),
  sitting: z.int().min(1).optional(),
};

/** What embeddings are listed under, where spending is told by role. */
export const EMBEDDER = "embeddings";

export const CallMade = z.object({
  type: z.literal("call.made"),
  manifest: Sha256,
  role: z.string(),
  binding: z.string(),
  outcome: CallOutcome,
  /** The names of the local models that an `offline` call used. */
  models: z.array(z.string()).optional(),
  ...Billing,
});

/** One request to an embedding model. Neither this event nor the next holds a word that could need withholding. */
export const TextsEmbedded = z.object({
  type: z.literal("texts.embedded"),
  binding: z.string(),
  of: z.enum(["passages", "queries"]),
  texts: z.int().min(1),
  outcome: z.enum(["complete", "failed"]),
  ...Billing,
});

export const AGENT_EVENTS = [
  CallMade,
  /** Takes the place of its holder's earlier one. */
  z.object({ type: z.literal("budget.reserved"), ...Reservation.shape }),
  z.object({ type: z.literal("budget.released"), holder: z.string() }),
  /** Something that she should know of how a turn was handled, in code's words. It is shown under the response. */
  z.object({ type: z.literal("turn.noted"), turn: TurnId, note: z.string() }),
  z.object({
    type: z.literal("text.verified"),
    /** A reply, or a pasted text. */
    text: PointerText,
    verification: Verification,
    /** The score below which the rulings are shown. */
    threshold: z.int(),
    /** For part of a manuscript: by each sentence's pointer, the hash of all that its ruling depended on. */
    bases: z.record(PointerText, Sha256).optional(),
  }),
  /** A role asked for something that it may not do, or wrote a command in its reply. */
  z.object({
    type: z.literal("act.refused"),
    role: z.string(),
    act: z.string(),
    why: z.string(),
    turn: TurnId.optional(),
  }),
  z.object({ type: z.literal("edge.judged"), ...EdgeJudgement.shape }),
  z.object({ type: z.literal("conversation.audited"), conversation: ConversationId, through: TurnId }),
  TextsEmbedded,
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
