import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import { SittingNumber } from "./sittings.ts";

export const COLLOQUY_EVENTS = [
  /** `words` points into her own turn, so that nobody has reworded the decision. */
  z.object({ type: z.literal("sitting.decided"), sitting: SittingNumber, words: PointerText }),
] as const;
