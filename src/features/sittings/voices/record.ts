import { z } from "zod";
import { Sha256 } from "../../../base/core/hash.ts";
import { Tables } from "../../../base/external/table.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import { TurnId } from "../../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";
import { addItem } from "../../../kernel/record/folds/proposals.ts";

/** A line of memory that has left its author. `written` is a date, where one is known. */
export const BorrowedLine = z.object({
  author: z.string().min(1).max(300),
  written: z.iso.date().nullable(),
  text: z.string().min(1),
});
export type BorrowedLine = z.infer<typeof BorrowedLine>;

const EVENTS = [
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
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type VoiceChange = EventOf<"voice.proposed">;

export class VoicesTables extends Tables {
  /** By `change`. */
  readonly proposed = this.table<VoiceChange>("voices_proposed", ["voice"]);
  readonly adoptions = this.table<EventOf<"memory.adopted"> & { time: string }>("adoptions", [
    "voice",
    "turn",
  ]);
  /** By the turn that was being answered. */
  readonly notes = this.table<EventOf<"memory.noted"> & { time: string }>("memory_notes", ["voice"]);
}

export const VOICES_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: VoicesTables,
  folds: {
    "voice.proposed": (proposed, folding) => {
      folding.state.of(VoicesTables).proposed.put(proposed.change, proposed);
      addItem({ key: `voice:${proposed.change}`, proposal: proposed.proposal }, folding);
    },

    "memory.adopted": (adoption, { state, time }) => {
      const { adoptions } = state.of(VoicesTables);
      adoptions.put(adoptions.size(), { ...adoption, time });
    },

    "memory.noted": (noted, { state, time }) =>
      state.of(VoicesTables).notes.put(noted.turn, { ...noted, time }),
  },
  faultIn(event) {
    if (event.type !== "memory.extended" && event.type !== "memory.adopted" && event.type !== "memory.noted")
      return null;
    const { voice, actor } = event;
    if (actor.kind === "agent" && actor.name === `voice/${voice}`) return null;
    return {
      rule: "memory-actor",
      message: `It has ${actor.name} add to the memory of ${voice}, which only ${voice} may do.`,
    };
  },
};
