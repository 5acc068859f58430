import { DEFAULT_OPERATOR } from "../../map/legend.ts";
import type { AMENDMENT_EVENTS } from "../events/amendments.ts";
import type { FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const AMENDMENT_FOLDS: FoldsFor<typeof AMENDMENT_EVENTS> = {
  "amendment.proposed": ({ type: _, ...amendment }, folding) => {
    const { state, actor, time } = folding;
    state.amendments.proposed.put(amendment.amendment, { ...amendment, by: actor, time });
    addItem({ key: `amendment:${amendment.amendment}`, proposal: amendment.proposal }, folding);
    for (const { hash, tuple } of amendment.kind === "operator" ? state.edges.among(amendment.edges) : []) {
      if (tuple.operator === DEFAULT_OPERATOR)
        state.amendments.standIns.put(hash, { edge: hash, operator: amendment.name });
    }
  },

  "head.approved": ({ commit }, { state: { amendments }, actor }) =>
    amendments.approvals.put(commit, { by: [...(amendments.approvals.get(commit)?.by ?? []), actor] }),
};
