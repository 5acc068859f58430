import type { GRANT_EVENTS } from "../events/grants.ts";
import type { GrantUse } from "../tables/grants.ts";
import type { Folding, FoldsFor } from "./fold.ts";
import { addItem } from "./proposals.ts";

export const GRANT_FOLDS: FoldsFor<typeof GRANT_EVENTS> = {
  "grant.proposed": (proposed, folding) => {
    folding.state.grants.proposed.put(proposed.sha256, proposed);
    addItem({ key: `grant:${proposed.sha256}`, proposal: proposed.proposal }, folding);
  },

  "grant.revoked": ({ grant, reason }, { state, actor, time }) =>
    state.grants.revoked.put(grant, { by: actor, time, reason }),

  "draft.written": (written, folding) => {
    folding.state.grants.drafts.put(written.name, written);
    noteUse(written, folding);
  },

  // It is there so that a command leaves a trace even if Carrel dies while it runs.
  "command.started": () => {},

  "command.ended": noteUse,
};

function noteUse(use: GrantUse, { state, link }: Folding): void {
  state.grants.uses.put(link.entry, use);
}
