import type { MIGRATION_EVENTS } from "../events/migration.ts";
import type { FoldsFor } from "./fold.ts";

export const MIGRATION_FOLDS: FoldsFor<typeof MIGRATION_EVENTS> = {};
