import { z } from "zod";
import { EVERY_CAST } from "./common.ts";

/** casts/roundtable.yml */
export const RoundtableCast = z.strictObject({ ...EVERY_CAST });
export type RoundtableCast = z.infer<typeof RoundtableCast>;
