import { z } from "zod";

/** `place` tells destinations apart without naming one. `problems` are codes, and none means that all went well. */
const Attempt = { place: z.string(), problems: z.array(z.string()) };

export const BACKUP_EVENTS = [
  /** `record` and `main` are the commits that were to be sent. */
  z.object({ type: z.literal("backup.sent"), ...Attempt, record: z.string(), main: z.string() }),
  z.object({ type: z.literal("copy.synced"), ...Attempt, main: z.string() }),
  /** `record` is the commit that was restored, if any was. */
  z.object({
    type: z.literal("backup.drilled"),
    ...Attempt,
    record: z.string().nullable(),
    calls: z.int().min(0),
    matched: z.int().min(0),
  }),
] as const;
