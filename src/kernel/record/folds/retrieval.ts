import { EMBEDDER, type RETRIEVAL_EVENTS } from "../events/retrieval.ts";
import { charge } from "./charge.ts";
import type { FoldsFor } from "./fold.ts";

export const RETRIEVAL_FOLDS: FoldsFor<typeof RETRIEVAL_EVENTS> = {
  "texts.embedded": (request, { state, time }) => {
    charge(state, time, { ...request, role: EMBEDDER });
    if (request.of === "passages" && request.outcome === "complete") state.usage.embedded.set({ time });
  },

  // It is there to be read. What a model was then shown is in the manifest of its call.
  "retrieval.made": () => {},
};
