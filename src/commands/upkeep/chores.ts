import { BACKUP_CHORES } from "../../features/backup/chores.ts";
import { CRAWL_CHORE } from "../../features/custody/crawl/chore.ts";
import { EMBEDDING_CHORE } from "../../features/embeddings/chore.ts";
import { MIGRATION_CHORES } from "../../features/migration/chores.ts";
import { TENDING_CHORE } from "../../features/sittings/chorus/tending-chore.ts";
import type { Chore } from "../../kernel/reconciler/chore.ts";

/** In the order in which they are done. */
export const CHORES: readonly Chore[] = [
  CRAWL_CHORE,
  ...MIGRATION_CHORES,
  EMBEDDING_CHORE,
  TENDING_CHORE,
  ...BACKUP_CHORES,
];
