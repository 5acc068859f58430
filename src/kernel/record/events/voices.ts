import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { TurnId } from "./conversation.ts";

/** A line of memory that has left its author. `written` is a date, where one is known. */
export const BorrowedLine = z.object({
  author: z.string().min(1).max(300),
  written: z.iso.date().nullable(),
  text: z.string().min(1),
});
export type BorrowedLine = z.infer<typeof BorrowedLine>;

export const VOICES_EVENTS = [
  z.object({
    type: z.literal("voice.proposed"),
    proposal: z.int().min(1),
    change: Sha256,
    voice: z.string(),
    move: z.enum(["lens-to-voice", "voice-to-individual", "import"]),
    /** The files of voices/<voice>/, by name. */
    documents: z.array(z.object({ name: z.string(), text: z.string() })),
    /** What she should know before she decides, such as a track record, as plain text. */
    grounds: z.array(z.string()),
    inherited: z.array(BorrowedLine),
  }),
  /** A line's `sitting` and `turn` are where it was first written, so that it is withheld along with them. */
  z.object({
    type: z.literal("memory.adopted"),
    voice: z.string(),
    from: z.string(),
    turn: TurnId,
    lines: z.array(BorrowedLine.extend({ sitting: z.int().min(1).nullable(), turn: TurnId.nullable() })),
  }),
  /** What an individual adds to its own memory while it answers a message. */
  z.object({ type: z.literal("memory.noted"), voice: z.string(), turn: TurnId, lines: z.array(z.string()) }),
  /** Null stands for the administrators. */
  z.object({
    type: z.literal("token.passed"),
    from: z.string().nullable(),
    to: z.string().nullable(),
    note: z.string(),
    turn: TurnId,
  }),
] as const;
