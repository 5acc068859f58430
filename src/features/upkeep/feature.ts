import type { Feature } from "../../kernel/feature.ts";
import { doUpkeep } from "./operations.ts";
import { overdueUpkeep } from "./overdue.ts";
import { UPKEEP_RECORD } from "./record.ts";

/** Doing the chores that are due. */
export default {
  record: [UPKEEP_RECORD],
  operations: [doUpkeep],
  reminders: [(library) => [overdueUpkeep(library).advice ?? []].flat()],
} satisfies Feature;
