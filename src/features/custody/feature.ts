import type { Feature } from "../../kernel/feature.ts";
import { CRAWL_CHORE } from "./crawl/chore.ts";
import { CRAWL_FINDINGS } from "./crawl/findings.ts";
import { CRAWL_RECORD } from "./crawl/record.ts";
import { check, crawlNow, replay } from "./operations.ts";

/** Proving that nothing has been altered or lost. */
export default {
  record: [CRAWL_RECORD],
  operations: [check, replay, crawlNow],
  findingKinds: CRAWL_FINDINGS,
  chores: [CRAWL_CHORE],
} satisfies Feature;
