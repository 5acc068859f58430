import type { Feature } from "../../kernel/feature.ts";
import { showDashboard } from "./dashboard.ts";
import { confirmFixes } from "./disposal.ts";
import { showFindings } from "./list.ts";
import { FINDING_RECORD } from "./record.ts";
import { FINDING_COMMANDS } from "./slash-commands.ts";

/** Listing findings and disposing of them, the dashboard, and her own scores. */
export default {
  record: [FINDING_RECORD],
  operations: [showFindings, ...FINDING_COMMANDS],
  // Twice, since the work of a run may be the evidence that a fix was waiting for.
  duties: [
    { when: "settle", run: confirmFixes },
    { when: "review", run: confirmFixes },
  ],
  displays: [showDashboard],
} satisfies Feature;
