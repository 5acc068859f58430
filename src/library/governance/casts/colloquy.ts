import { z } from "zod";
import { EVERY_CAST } from "./common.ts";

/** casts/colloquy.yml */
export const ColloquyCast = z.strictObject({ ...EVERY_CAST });
export type ColloquyCast = z.infer<typeof ColloquyCast>;
