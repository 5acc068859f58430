import type { BACKUP_EVENTS } from "../events/backup.ts";
import type { BackupEvent } from "../tables/backup.ts";
import type { Folding, FoldsFor } from "./fold.ts";

const note = (event: BackupEvent, { state, time }: Folding): void => state.backup.note(event, time);

export const BACKUP_FOLDS: FoldsFor<typeof BACKUP_EVENTS> = {
  "backup.sent": note,
  "copy.synced": note,
  "backup.drilled": note,
};
