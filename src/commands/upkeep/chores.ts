import { BACKUP_CHORES } from "./backup-chores.ts";
import type { Chore } from "./chore.ts";
import { MIGRATION_CHORES } from "./migration-chores.ts";

/** In the order in which they are done. */
export const CHORES: readonly Chore[] = [...MIGRATION_CHORES, ...BACKUP_CHORES];
