import type { Feature } from "../../kernel/feature.ts";
import { WATCHER_FINDINGS } from "./finding-kinds.ts";
import { auditClosed, watch } from "./watch.ts";

/** What is done behind each reply: its score, the edges drawn from it, and the audit. */
export default {
  stages: [{ name: "watching", run: watch }],
  duties: [{ when: "work", run: auditClosed }],
  findingKinds: WATCHER_FINDINGS,
} satisfies Feature;
