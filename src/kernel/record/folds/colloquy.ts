import { parsePointer } from "../../../base/core/pointer.ts";
import type { COLLOQUY_EVENTS } from "../events/colloquy.ts";
import type { FoldsFor } from "./fold.ts";

export const COLLOQUY_FOLDS: FoldsFor<typeof COLLOQUY_EVENTS> = {
  "sitting.decided": ({ sitting, words }, { state, actor: by, time }) => {
    state.colloquy.decisions.put(words, { sitting, words, by, time });
    // No model is shown a command. A decision is something that she said, so it counts as an aside: shown, and not answered.
    state.turns.update(parsePointer(words).id, { kind: "aside" });
  },
};
