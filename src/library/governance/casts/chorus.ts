import { z } from "zod";
import { EVERY_CAST } from "./common.ts";

/** casts/chorus.yml */
export const ChorusCast = z.strictObject({ ...EVERY_CAST });
export type ChorusCast = z.infer<typeof ChorusCast>;
