import type { VOICES_EVENTS } from "../events/voices.ts";
import type { FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const VOICES_FOLDS: FoldsFor<typeof VOICES_EVENTS> = {
  "voice.proposed": (proposed, folding) => {
    folding.state.voices.proposed.put(proposed.change, proposed);
    addItem({ key: `voice:${proposed.change}`, proposal: proposed.proposal }, folding);
  },

  "memory.adopted": (adoption, { state: { voices }, time }) =>
    voices.adoptions.put(voices.adoptions.size(), { ...adoption, time }),

  "memory.noted": (noted, { state, time }) => state.voices.notes.put(noted.turn, { ...noted, time }),

  "token.passed": (passing, { state: { voices }, actor: by, time }) =>
    voices.passings.put(voices.passings.size(), { ...passing, by, time }),
};
