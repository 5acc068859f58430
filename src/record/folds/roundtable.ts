import type { ROUNDTABLE_EVENTS } from "../events/roundtable.ts";
import type { FoldsFor } from "./fold.ts";

export const ROUNDTABLE_FOLDS: FoldsFor<typeof ROUNDTABLE_EVENTS> = {};
