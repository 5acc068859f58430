import { z } from "zod";
import { ModelChoice, Name } from "../../../kernel/library/governance/settings.ts";
import { EVERY_CAST } from "../engine/cast.ts";

export const FURTHEST_GENERATION = 7;

/** Counted from hers: -1 is her parents', and 1 her children's. */
export const Generation = z
  .int()
  .min(-FURTHEST_GENERATION)
  .max(FURTHEST_GENERATION)
  .refine((generation) => generation !== 0, "cannot be 0, which is her own generation");

function isDistinct(values: unknown[]): boolean {
  return new Set(values).size === values.length;
}

/** casts/chorus.yml */
export const ChorusCast = z.strictObject({
  ...EVERY_CAST,
  /** The folder in voices/ that plays each part. */
  parts: z
    .strictObject({
      convener: Name,
      scout: Name,
      precedent: Name,
      steward: Name,
      dissenter: Name,
      beginner: Name,
    })
    .refine((parts) => isDistinct(Object.values(parts)), "must give each part to a different voice"),
  tending: z.strictObject({
    /** Without it, the grove is tended only on request. */
    "every-days": z.int().min(1).max(3650).optional(),
    works: z.int().min(0).max(12),
    conversations: z.int().min(0).max(12),
  }),
  generations: z.strictObject({
    seats: z.array(Generation).min(1).refine(isDistinct, "must name each generation once"),
    years: z.int().min(15).max(40),
    near: ModelChoice,
    distant: ModelChoice,
    "distant-from": z.int().min(1),
  }),
});
export type ChorusCast = z.infer<typeof ChorusCast>;
