import type { Feature } from "../../kernel/feature.ts";
import { formatsChangeAsRecorded, heldToFormats } from "./check.ts";
import { MIGRATION_CHORES } from "./chores.ts";
import { MIGRATION_FINDINGS } from "./findings.ts";
import { migrateMap, testConformance } from "./operations.ts";
import { MIGRATION_ITEM } from "./proposal-kind.ts";
import { MIGRATION_RECORD } from "./record.ts";
import { migrateInTurn } from "./slash-command.ts";

/** Moving the map to another file format, and proving a renderer. */
export default {
  record: [MIGRATION_RECORD],
  operations: [migrateMap, migrateInTurn, testConformance],
  proposalKinds: [MIGRATION_ITEM],
  findingKinds: MIGRATION_FINDINGS,
  chores: MIGRATION_CHORES,
  checks: [{ check: formatsChangeAsRecorded, answersFor: heldToFormats }],
} satisfies Feature;
