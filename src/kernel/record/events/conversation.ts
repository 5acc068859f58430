import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { PointerText } from "../../../base/core/pointer.ts";

export const TurnId = z.string().regex(/^t[1-9]\d*$/);
export const ConversationId = z.string().regex(/^c[1-9]\d*$/);

const Range = { start: z.int().min(0), end: z.int().min(0) };

/** A citation marker in a reply, and the passages that it stands for. An invented marker has none. */
export const Citation = z.object({
  ...Range,
  pointers: z.array(PointerText),
  invented: z.boolean(),
  /** Words stand before it as a quotation, and are not in the passages that it names. */
  misquoted: z.literal(true).optional(),
  /** Those of its pointers that stand for a picture of their page, and not for their words. */
  pictured: z.array(PointerText).optional(),
});
export type Citation = z.infer<typeof Citation>;

/** What she keeps a conversation to: a tag, or works by their ids. */
export const Scope = z.union([z.object({ tag: z.string() }), z.object({ works: z.array(z.string()) })]);
export type Scope = z.infer<typeof Scope>;

/** A scope as it stood for one turn: the ids of the works that it came to. */
export const KeptTo = z.object({ tag: z.string().optional(), works: z.array(z.string()) });
export type KeptTo = z.infer<typeof KeptTo>;

/** What code knows about a model's reply, beside its text. */
export const Answer = z.object({
  binding: z.string(),
  citations: z.array(Citation),
  /** The hashes of the edges whose excerpts the model was shown. */
  recalled: z.array(Sha256),
  /** The parts that code wrote. They are not claims, and nothing is learned from them. */
  framing: z.array(z.object(Range)),
  truncated: z.boolean(),
  /** Why a `truncated` reply ends where it does, if not at its limit: she stopped it, the program was ending, or the call failed. */
  stopped: z.enum(["asked", "interrupted", "failed"]).optional(),
  /** The commands that it offers her, which code has checked and nobody has run. */
  offers: z.array(z.object(Range)).optional(),
  /** The passages that were retrieved for it, and of which it cites nothing. */
  unused: z.array(PointerText).optional(),
  /** For an `offline` reply, the model that chose its quotations. Empty when rules did, with local models at hand. */
  chosenBy: z.object({ reranker: z.string().optional(), binding: z.string().optional() }).optional(),
  /** What the librarian was asked for it, and the passages that came back. */
  consulted: z.array(z.object({ question: z.string(), passages: z.array(PointerText) })).optional(),
  keptTo: KeptTo.optional(),
});
export type Answer = z.infer<typeof Answer>;

/**
 * - `message`, `command`: a person's words, which are owed a response.
 * - `aside`: a person's words, which are not.
 * - `reply`: a role's answer.
 * - `notice`: code's response, to a command or after a failure.
 * - `remark`: a commentator's words from the gallery, which no model is shown.
 * - `speech`: one seat's words in a sitting, which reach the conversation only through its result.
 * - `imported`: said elsewhere.
 */
export const TurnKind = z.enum([
  "message",
  "command",
  "aside",
  "reply",
  "notice",
  "remark",
  "speech",
  "imported",
]);
export type TurnKind = z.infer<typeof TurnKind>;

export const TurnRecorded = z.object({
  type: z.literal("turn.recorded"),
  turn: TurnId,
  conversation: ConversationId,
  kind: TurnKind,
  sha256: Sha256,
  bytes: z.int().min(0),
  /** When it was said, by the clock of the place where it was said. */
  said: z.string().optional(),
  /** Its id elsewhere: `comment:<id>`, `review:<id>`, `line:<id>`, `thread:<number>` or `import:<conversation id>:<id>`. */
  alias: z.string().optional(),
  /** Stands for one sending of these words from a page. A second arrival of it is not recorded. */
  submission: Sha256.optional(),
  replaces: TurnId.optional(),
  answers: TurnId.optional(),
  /** On a message: the role that it addresses, if not the performer. */
  to: z.string().optional(),
  /** On a message: the parts that only address a role or set the conversation up. */
  directions: z.array(z.object(Range)).optional(),
  /** On a message: the scope that its `/only` line sets. Null is the whole library. */
  only: Scope.nullable().optional(),
  /** On a remark: the reply that it follows. */
  about: TurnId.optional(),
  /** On a speech, and on the reply that is a sitting's result. */
  sitting: z.int().min(1).optional(),
  /** Set when someone other than its author could have written these words. They carry no authority. */
  editable: z.literal(true).optional(),
  /** Set when the forge could not show who last wrote these words. They are not evidence either. */
  unproven: z.literal(true).optional(),
  /** On a pull request: the proposal that it shows, or null if it shows none. */
  proposal: z.int().min(1).nullable().optional(),
  /** On a line comment: the edge whose file it is on. */
  edge: Sha256.optional(),
  /** On a review's summary. */
  verdict: z.enum(["approved", "changes-requested", "commented"]).optional(),
  answer: Answer.optional(),
  /** On a notice: the code of the failure that it reports. */
  failure: z.string().optional(),
});
export type TurnRecorded = z.infer<typeof TurnRecorded>;

const Overrides = z.record(z.string(), z.string());

export const CONVERSATION_EVENTS = [
  z.object({
    type: z.literal("conversation.opened"),
    conversation: ConversationId,
    title: z.string(),
    template: z.string(),
    /** The template's own number, if it could be read. */
    version: z.int().optional(),
    overrides: Overrides.optional(),
    /** Binds every role, in place of the template's choice. */
    model: z.string().optional(),
    /** Its issue or pull request. */
    thread: z.int().optional(),
    /** Set on a pull request, where only commands are answered. */
    review: z.literal(true).optional(),
    alias: z.string().optional(),
  }),
  z.object({
    type: z.literal("conversation.changed"),
    conversation: ConversationId,
    paused: z.boolean().optional(),
    closed: z.boolean().optional(),
    title: z.string().optional(),
    /** A person chose that title, and no import replaces it. */
    renamed: z.literal(true).optional(),
    /** It holds from that turn on. */
    only: z.object({ turn: TurnId, scope: Scope.nullable() }).optional(),
  }),
  /** Earlier overrides and swaps end with the earlier template. */
  z.object({
    type: z.literal("template.chosen"),
    conversation: ConversationId,
    template: z.string(),
    version: z.int(),
    overrides: Overrides,
    reason: z.string(),
  }),
  z.object({
    type: z.literal("role.swapped"),
    conversation: ConversationId,
    role: z.string(),
    from: z.string(),
    model: z.string(),
    reason: z.string(),
  }),
  TurnRecorded,
  /** Only the holder of a live claim calls models for a turn, or posts its reply. */
  z.object({
    type: z.literal("turn.claimed"),
    turn: TurnId,
    worker: z.string(),
    until: z.string(),
    /** The worker whose claim had run out. */
    takenFrom: z.string().optional(),
  }),
  /** So many of a turn's commands are done, and this is their answer. The notice comes with the last. */
  z.object({
    type: z.literal("turn.obeyed"),
    turn: TurnId,
    commands: z.int().min(1),
    answer: z.string(),
    failure: z.string().optional(),
  }),
  z.object({ type: z.literal("turn.released"), turn: TurnId }),
  /** The event's actor pays. `model` binds every role, for this turn alone. */
  z.object({ type: z.literal("turn.retried"), turn: TurnId, model: z.string().optional() }),
  /** Nothing more is owed to this turn. */
  z.object({ type: z.literal("turn.settled"), turn: TurnId }),
  /** The comment that displays a turn, or null once it is gone; and whether it was up to date when seen. */
  z.object({
    type: z.literal("turn.shown"),
    turn: TurnId,
    comment: z.int().nullable(),
    current: z.boolean(),
  }),
  /** A tombstone. The words stay on the record, and leave every context, search and display. */
  /** An outside assistant was given these. */
  z.object({ type: z.literal("transcript.read"), passages: z.array(PointerText) }),
  z.object({
    type: z.literal("turn.withdrawn"),
    turn: TurnId,
    cause: z.enum(["deleted", "withheld"]),
    reason: z.string(),
  }),
] as const;
