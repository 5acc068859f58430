import type { ROUNDTABLE_EVENTS } from "../events/roundtable.ts";
import { memoryKey } from "../tables/roundtable.ts";
import type { FoldsFor } from "./fold.ts";

export const ROUNDTABLE_FOLDS: FoldsFor<typeof ROUNDTABLE_EVENTS> = {
  "memory.distilled": ({ type: _, ...memory }, { state, time }) =>
    state.roundtable.memories.put(memoryKey(memory), { ...memory, time }),

  "affinity.drifted": ({ type: _, ...drift }, { state }) =>
    state.roundtable.drifts.put(`${drift.sitting} ${drift.between.join(" ")}`, drift),
};
