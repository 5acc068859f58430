import { parsePointer } from "../../core/pointer.ts";
import type { AGENT_EVENTS } from "../events/agents.ts";
import { charge } from "./charge.ts";
import type { FoldsFor } from "./fold.ts";

export const AGENT_FOLDS: FoldsFor<typeof AGENT_EVENTS> = {
  "call.made": (call, { state, time, link }) => {
    const { manifest, role, outcome, turn, sitting } = call;
    if (outcome === "complete") state.usage.answered.put(role, { entry: link.entry });
    if (sitting) state.sittings.all.update(sitting, (was) => ({ callsMade: was.callsMade + 1 }));
    if (turn) state.turns.update(turn, ({ calls = [] }) => ({ calls: [...calls, { manifest, role }] }));
    charge(state, time, call);
  },

  "text.verified": ({ text, verification, threshold }, { state }) => {
    const { kind, id } = parsePointer(text);
    if (kind === "turn") state.turns.update(id, { verified: { verification, threshold } });
  },

  // It changed nothing, and the finding that comes with it is what people see.
  "act.refused": () => {},

  "edge.judged": ({ type: _, ...judgement }, { state }) =>
    state.edges.update(judgement.edge, { [judgement.role]: judgement }),

  "conversation.audited": ({ conversation, through }, { state }) =>
    state.conversations.update(conversation, { unaudited: 0, auditedThrough: through, owesAudit: false }),
};
