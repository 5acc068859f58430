import type { Feature } from "../../kernel/feature.ts";
import { draftRewrite, endRecordAlarm, noteFaults, showAlarms } from "./alarms.ts";
import { ALARM_FINDINGS } from "./finding-kinds.ts";

/** Faults that she must not miss, each with an issue of its own. */
export default {
  findingKinds: ALARM_FINDINGS,
  duties: [
    { when: "settle", run: endRecordAlarm },
    { when: "review", run: ({ library }) => noteFaults(library) },
  ],
  warnings: [draftRewrite],
  displays: [showAlarms],
} satisfies Feature;
