import { z } from "zod";
import { Oid, Sha256 } from "../../../base/core/hash.ts";

/** A slice is a run of the first four hex digits of files' hashes, read as a number. It wraps round. */
export const PREFIXES = 0x10000;

const Slice = z.object({
  from: z
    .int()
    .min(0)
    .max(PREFIXES - 1),
  width: z.int().min(1).max(PREFIXES),
});
export type Slice = z.infer<typeof Slice>;

const Count = z.int().min(0);

export const CRAWL_EVENTS = [
  z.object({
    type: z.literal("crawl.finished"),
    /** The commit of `main` that was looked at. */
    commit: Oid,
    /** Null when every file was hashed. */
    slice: Slice.nullable(),
    listed: Count,
    hashed: Count,
    damage: z.object({ moved: Count, untracked: Count, altered: Count, missing: Count }),
    /** Files that could not be fetched. The next crawl tries them again. */
    unchecked: z.array(Sha256),
  }),
  /** Until then, or until the chore has been done since `last`, other runners leave it to this worker. */
  z.object({
    type: z.literal("chore.claimed"),
    chore: z.string(),
    last: z.string().nullable(),
    worker: z.string(),
    until: z.iso.datetime(),
  }),
  z.object({ type: z.literal("chore.released"), chore: z.string(), worker: z.string() }),
] as const;
