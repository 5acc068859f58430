import { BACKUP_CHORES } from "./backup-chores.ts";
import type { Chore } from "./chore.ts";
import { CRAWL_CHORE } from "./crawl.ts";
import { EMBEDDING_CHORE } from "./embedding-chore.ts";
import { MIGRATION_CHORES } from "./migration-chores.ts";
import { TENDING_CHORE } from "./tending-chore.ts";

/** In the order in which they are done. */
export const CHORES: readonly Chore[] = [
  CRAWL_CHORE,
  ...MIGRATION_CHORES,
  EMBEDDING_CHORE,
  TENDING_CHORE,
  ...BACKUP_CHORES,
];
