import type { BACKUP_EVENTS } from "../events/backup.ts";
import type { FoldsFor } from "./fold.ts";

export const BACKUP_FOLDS: FoldsFor<typeof BACKUP_EVENTS> = {};
