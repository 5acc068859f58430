import { z } from "zod";
import { Oid, Sha256 } from "../../../base/core/hash.ts";
import { Tables } from "../../../base/external/table.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";

/** A nightly crawl hashes one slice: the files whose hashes begin within a range of four hex digits. Ranges wrap round. */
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

const EVENTS = [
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
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export interface CrawlProgress {
  /** When the library was founded, which is when its first crawl falls due. */
  founded: string | null;
  last: { time: string; commit: string; unchecked: string[] } | null;
  /** Where the next slice starts. */
  next: number;
}

export class CrawlTables extends Tables {
  readonly progress = this.cell<CrawlProgress>("crawl_progress", { founded: null, last: null, next: 0 });
}

export const CRAWL_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: CrawlTables,
  folds: {
    "crawl.finished": ({ commit, slice, unchecked }, { state, time }) =>
      state.of(CrawlTables).progress.set({
        last: { time, commit, unchecked },
        ...(slice && { next: (slice.from + slice.width) % PREFIXES }),
      }),
    "library.founded": (_, { state, time }) => state.of(CrawlTables).progress.set({ founded: time }),
  },
};
