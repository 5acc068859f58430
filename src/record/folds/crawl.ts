import type { CRAWL_EVENTS } from "../events/crawl.ts";
import type { FoldsFor } from "./fold.ts";

export const CRAWL_FOLDS: FoldsFor<typeof CRAWL_EVENTS> = {};
