import { parsePointer } from "../../../base/core/pointer.ts";
import type { EventOf } from "../event.ts";
import { type AGENT_EVENTS, EMBEDDER } from "../events/agents.ts";
import { isInForce, type RecordState, sittingSpendKey, spendKeys } from "../state.ts";
import type { FoldsFor } from "./fold.ts";

type Bill = Omit<EventOf<"call.made">, "type" | "manifest" | "outcome">;

/** Counts tokens against each budget that they fall under. */
function charge(state: RecordState, time: string, bill: Bill): void {
  const { role, binding, tokens, payer, turn, conversation, sitting } = bill;
  const spent = tokens.input + tokens.output;
  if (spent === 0) return;

  if (turn) state.turns.update(turn, (was) => ({ tokens: was.tokens + spent }));
  const keys = spendKeys(time, payer);
  const served = conversation ?? state.turns.get(turn ?? "")?.conversation ?? "";
  state.usage.add({ conversation: served, role, person: payer, day: keys.day }, binding, tokens);
  for (const key of [...Object.values(keys), ...(sitting ? [sittingSpendKey(sitting)] : [])])
    state.spend.put(key, { tokens: (state.spend.get(key)?.tokens ?? 0) + spent });
}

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

  "texts.embedded": (request, { state, time }) => {
    charge(state, time, { ...request, role: EMBEDDER });
    if (request.of === "passages" && request.outcome === "complete") state.usage.embedded.set({ time });
  },

  // It is there to be read. What a model was then shown is in the manifest of its call.
  "retrieval.made": () => {},
};
