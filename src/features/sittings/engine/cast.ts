import { z } from "zod";
import { Sight } from "../../../kernel/library/governance/roles.ts";

/** What every file in casts/ has. */
export const EVERY_CAST = {
  version: z.int().min(1),
  /** All that this form's seats may be shown. None of them may do anything but answer. */
  sees: z.array(Sight).refine((sights) => sights.includes("exchange"), "must include exchange"),
};
