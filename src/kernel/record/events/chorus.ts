import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import { SittingNumber } from "./sittings.ts";

const file = z.int().min(1);

export const GroveKind = z.enum(["distillation", "link", "reversal"]);

export const CHORUS_EVENTS = [
  /** A line of the shared index is a pointer into its keeper's speech. */
  z.object({
    type: z.literal("chorus.indexed"),
    sitting: SittingNumber,
    added: z.array(PointerText),
    retired: z.array(PointerText),
  }),
  z.object({ type: z.literal("grove.planted"), file, path: z.string(), question: PointerText }),
  z.object({
    type: z.literal("grove.grown"),
    file,
    path: z.string(),
    sitting: SittingNumber,
    by: z.string(),
    kind: GroveKind,
    title: z.string(),
    note: z.string(),
    sources: z.array(PointerText),
    /** Other files of the grove, among them any planted question that it takes up. */
    links: z.array(file),
  }),
  z.object({ type: z.literal("grove.pruned"), file, path: z.string(), reason: z.string() }),
] as const;
