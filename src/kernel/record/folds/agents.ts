import { parsePointer } from "../../../base/core/pointer.ts";
import type { AGENT_EVENTS } from "../events/agents.ts";
import { isInForce } from "../reservations.ts";
import { charge } from "./charge.ts";
import type { FoldsFor } from "./fold.ts";

export const AGENT_FOLDS: FoldsFor<typeof AGENT_EVENTS> = {
  "call.made": (call, { state, time, link }) => {
    const { manifest, role, outcome, turn } = call;
    if (outcome === "complete") state.usage.answered.put(role, { entry: link.entry });

    if (turn) state.turns.update(turn, ({ calls = [] }) => ({ calls: [...calls, { manifest, role }] }));
    charge(state, time, call);
  },

  "budget.reserved": ({ type: _, ...reservation }, { state, time }) => {
    const { reservations } = state.usage;
    for (const earlier of reservations.all())
      if (!isInForce(state, earlier, time)) reservations.delete(earlier.holder);
    reservations.put(reservation.holder, reservation);
  },

  "budget.released": ({ holder }, { state }) => state.usage.reservations.delete(holder),

  "turn.noted": ({ turn, note }, { state }) =>
    state.turns.update(turn, ({ notes = [] }) => ({ notes: [...new Set([...notes, note])] })),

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
