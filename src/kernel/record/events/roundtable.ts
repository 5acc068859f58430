import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import { SittingNumber } from "./sittings.ts";

export const MemoryKind = z.enum(["insight", "pattern", "strategy", "preference", "lesson"]);
export type MemoryKind = z.infer<typeof MemoryKind>;

export const ROUNDTABLE_EVENTS = [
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
