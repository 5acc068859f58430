import type { ARTIFACT_EVENTS } from "../events/artifacts.ts";
import type { FoldsFor } from "./fold.ts";

export const ARTIFACT_FOLDS: FoldsFor<typeof ARTIFACT_EVENTS> = {};
