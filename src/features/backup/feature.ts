import type { Feature } from "../../kernel/feature.ts";
import { BACKUP_CHORES } from "./chores.ts";
import { BACKUP_FINDINGS } from "./finding-kinds.ts";
import { draftLapses, untoldLapses } from "./lapses.ts";
import { drillBackup, mirrorLibrary } from "./operations.ts";
import { BACKUP_RECORD } from "./record.ts";
import { share } from "./share-command.ts";

/** A backup, a reading copy, and the drill that proves the backup. */
export default {
  record: [BACKUP_RECORD],
  operations: [mirrorLibrary, drillBackup, share],
  findingKinds: BACKUP_FINDINGS,
  chores: BACKUP_CHORES,
  warnings: [draftLapses],
  reminders: [(library) => untoldLapses(library).map(({ problem, remedy }) => `${problem} ${remedy}`)],
} satisfies Feature;
