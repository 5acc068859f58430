import { z } from "zod";
import { ModelChoice, Name } from "../../../kernel/library/governance/settings.ts";
import { EVERY_CAST } from "../engine/cast.ts";

/** casts/prism.yml */
export const PrismCast = z.strictObject({
  ...EVERY_CAST,
  /** A folder in voices/. */
  keeper: Name,
  /** These two are for a lens that names no model of its own. */
  lenses: ModelChoice,
  "living-cultures": ModelChoice,
  "deep-cut": ModelChoice,
  /** What a line of taso may begin with. */
  "absence-words": z.array(z.string().min(1)).min(1),
  /** All that toki-lili may say. Each entry is one word in all its forms, with spaces between. */
  "simple-words": z.array(z.string().min(1)).min(1),
});
export type PrismCast = z.infer<typeof PrismCast>;
