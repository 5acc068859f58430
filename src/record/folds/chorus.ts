import type { CHORUS_EVENTS } from "../events/chorus.ts";
import type { FoldsFor } from "./fold.ts";

export const CHORUS_FOLDS: FoldsFor<typeof CHORUS_EVENTS> = {};
