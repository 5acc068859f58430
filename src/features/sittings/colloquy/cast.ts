import { z } from "zod";
import { ModelChoice, Name } from "../../../kernel/library/governance/settings.ts";
import { EVERY_CAST } from "../engine/cast.ts";

/** casts/colloquy.yml */
export const ColloquyCast = z
  .strictObject({
    ...EVERY_CAST,
    /** Each names a folder of voices/. */
    narrow: Name,
    broad: Name,
    interlocutor: ModelChoice,
    rounds: z.literal([1, 2]),
    health: z.strictObject({
      "sittings-without-disagreement": z.int().min(2),
      "cadence-gap": z.number().positive(),
    }),
  })
  .refine(({ narrow, broad }) => narrow !== broad, "narrow and broad must be two different voices");
