import type { FINDING_EVENTS } from "../events/findings.ts";
import type { FoldsFor } from "./fold.ts";

export const FINDING_FOLDS: FoldsFor<typeof FINDING_EVENTS> = {};
