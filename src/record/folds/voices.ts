import type { VOICES_EVENTS } from "../events/voices.ts";
import type { FoldsFor } from "./fold.ts";

export const VOICES_FOLDS: FoldsFor<typeof VOICES_EVENTS> = {};
