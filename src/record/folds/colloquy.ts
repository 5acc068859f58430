import type { COLLOQUY_EVENTS } from "../events/colloquy.ts";
import type { FoldsFor } from "./fold.ts";

export const COLLOQUY_FOLDS: FoldsFor<typeof COLLOQUY_EVENTS> = {};
