import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import { Tables } from "../../../base/external/table.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";
import { SittingNumber } from "../engine/record.ts";

export const MemoryKind = z.enum(["insight", "pattern", "strategy", "preference", "lesson"]);
export type MemoryKind = z.infer<typeof MemoryKind>;

const EVENTS = [
  z.object({
    type: z.literal("memory.distilled"),
    voice: z.string(),
    sitting: SittingNumber,
    /** Among its sitting's memories, from 1. */
    place: z.int().min(1),
    kind: MemoryKind,
    text: z.string(),
    tags: z.array(z.string()),
    /** In whole hundredths. */
    confidence: z.int().min(0).max(100),
    /** The words behind it. */
    pointer: PointerText,
  }),
  z.object({
    type: z.literal("affinity.drifted"),
    sitting: SittingNumber,
    between: z.array(z.string()).length(2),
    /** In whole hundredths, already clamped. */
    drift: z.int(),
  }),
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type DistilledMemory = Omit<EventOf<"memory.distilled">, "type"> & { time: string };

export type Drift = Omit<EventOf<"affinity.drifted">, "type">;

export class RoundtableTables extends Tables {
  /** By `memoryKey`. */
  readonly memories = this.table<DistilledMemory>("distilled_memories", ["voice"]);
  readonly drifts = this.table<Drift>("affinity_drifts");
}

export function memoryKey({ sitting, place }: Pick<DistilledMemory, "sitting" | "place">): string {
  return `${sitting} ${place}`;
}

export const ROUNDTABLE_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: RoundtableTables,
  folds: {
    "memory.distilled": ({ type: _, ...memory }, { state, time }) =>
      state.of(RoundtableTables).memories.put(memoryKey(memory), { ...memory, time }),

    "affinity.drifted": ({ type: _, ...drift }, { state }) =>
      state.of(RoundtableTables).drifts.put(`${drift.sitting} ${drift.between.join(" ")}`, drift),
  },
  pointers: {
    "memory.distilled": ({ pointer }) => [pointer],
  },
};
