import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import type { ARTIFACT_EVENTS, ArtifactSources } from "../events/artifacts.ts";
import type { FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const ARTIFACT_FOLDS: FoldsFor<typeof ARTIFACT_EVENTS> = {
  "artifact.proposed": (proposed, folding) => {
    const { artifact, proposal, sources } = proposed;
    const { artifacts } = folding.state;
    artifacts.proposed.put(artifact, proposed);
    for (const source of keysOf(sources))
      artifacts.sources.put(`${source} ${artifact}`, { source, artifact });
    addItem({ key: `artifact:${artifact}`, proposal }, folding);
  },

  "artifact.reviewed": (review, { state }) =>
    state.artifacts.reviews.put(`${review.artifact} ${review.turn}`, review),
};

function keysOf({ pointers, edges, turns, artifacts }: ArtifactSources): Set<string> {
  return new Set([
    ...pointers.map(parsePointer).map(({ kind, id }) => pointerTo(kind, id)),
    ...edges.map((hash) => `edge:${hash}`),
    ...turns.map((id) => `turn:${id}`),
    ...artifacts.map((hash) => `artifact:${hash}`),
  ]);
}
