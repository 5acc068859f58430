import type { EventOf } from "../event.ts";
import type { CHORUS_EVENTS } from "../events/chorus.ts";
import type { Folding, FoldsFor } from "./fold.ts";

export const CHORUS_FOLDS: FoldsFor<typeof CHORUS_EVENTS> = {
  "chorus.indexed": (change, { state }) => state.chorus.index.put(change.sitting, change),

  "grove.planted": addFile,

  "grove.grown": addFile,

  "grove.pruned": ({ file, reason }, { state, actor, time }) =>
    state.chorus.grove.update(file, { pruned: { by: actor.name, time, reason } }),
};

function addFile(
  event: EventOf<"grove.planted"> | EventOf<"grove.grown">,
  { state, actor, time }: Folding,
): void {
  state.chorus.grove.put(event.file, { ...event, time, actor: actor.name, pruned: null });
}
