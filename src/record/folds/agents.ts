import { parsePointer } from "../../core/pointer.ts";
import type { AGENT_EVENTS } from "../events/agents.ts";
import { spendKeys } from "../state.ts";
import type { FoldsFor } from "./fold.ts";

export const AGENT_FOLDS: FoldsFor<typeof AGENT_EVENTS> = {
  "call.made": (call, { state, time, link }) => {
    const { manifest, role, binding, outcome, tokens, payer, turn, conversation, sitting } = call;
    if (outcome === "complete") state.usage.answered.put(role, { entry: link.entry });
    const spent = tokens.input + tokens.output;
    if (sitting)
      state.sittings.all.update(sitting, (was) => ({
        tokens: was.tokens + spent,
        callsMade: was.callsMade + 1,
      }));
    if (turn)
      state.turns.update(turn, ({ tokens, calls = [] }) => ({
        tokens: tokens + spent,
        calls: [...calls, { manifest, role }],
      }));
    if (spent === 0) return;
    const served = conversation ?? state.turns.get(turn ?? "")?.conversation ?? "";
    state.usage.add(
      { conversation: served, role, person: payer, day: spendKeys(time, payer).day },
      binding,
      tokens,
    );
    for (const key of Object.values(spendKeys(time, payer))) {
      state.spend.put(key, { tokens: (state.spend.get(key)?.tokens ?? 0) + spent });
    }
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
