import { type CRAWL_EVENTS, PREFIXES } from "../events/crawl.ts";
import type { FoldsFor } from "./fold.ts";

export const CRAWL_FOLDS: FoldsFor<typeof CRAWL_EVENTS> = {
  "crawl.finished": ({ commit, slice, unchecked }, { state, time }) =>
    state.crawl.progress.set({
      last: { time, commit, unchecked },
      ...(slice && { next: (slice.from + slice.width) % PREFIXES }),
    }),

  "chore.claimed": (claim, { state }) => state.crawl.claims.put(claim.chore, claim),

  "chore.released": ({ chore, worker }, { state: { crawl } }) => {
    if (crawl.claims.get(chore)?.worker === worker) crawl.claims.delete(chore);
  },
};
