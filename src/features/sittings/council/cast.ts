import { z } from "zod";
import { ModelChoice, Name } from "../../../kernel/library/governance/settings.ts";
import { EVERY_CAST } from "../engine/cast.ts";

/** casts/council.yml */
export const CouncilCast = z.strictObject({
  ...EVERY_CAST,
  convener: ModelChoice,
  /** For a lens that names no model of its own. */
  lenses: ModelChoice,
  synthesiser: ModelChoice,
  /** The first is the default. */
  types: z
    .record(Name, z.strictObject({ charge: z.string().min(1), "ends-in": z.string().min(1) }))
    .refine((types) => Object.keys(types).length > 0, "must have at least one type"),
});
