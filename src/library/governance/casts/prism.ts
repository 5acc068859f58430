import { z } from "zod";
import { EVERY_CAST } from "./common.ts";

/** casts/prism.yml */
export const PrismCast = z.strictObject({ ...EVERY_CAST });
export type PrismCast = z.infer<typeof PrismCast>;
