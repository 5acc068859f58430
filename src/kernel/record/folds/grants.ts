import type { EventOf } from "../event.ts";
import type { GRANT_EVENTS } from "../events/grants.ts";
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

  "command.started": noteUse,

  "command.ended": (ended, { state: { grants }, link }) => {
    const entry =
      grants.uses.where("turn", ended.turn).findLast(({ type }) => type === "command.started")?.entry ??
      link.entry;
    grants.uses.put(entry, { ...ended, entry });
  },
};

function noteUse(
  use: EventOf<"draft.written" | "command.started">,
  { state, link: { entry } }: Folding,
): void {
  state.grants.uses.put(entry, { ...use, entry });
}
