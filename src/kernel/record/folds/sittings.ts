import type { SITTING_EVENTS } from "../events/sittings.ts";
import type { RecordState } from "../state.ts";
import { type SittingRow, stepKey } from "../tables/sittings.ts";
import { countUpTo, type FoldsFor } from "./fold.ts";

export const SITTING_FOLDS: FoldsFor<typeof SITTING_EVENTS> = {
  "sitting.opened": ({ type: _, sitting: number, ...opening }, { state, actor: by, time }) => {
    countUpTo(state, "sitting", number);
    const fresh = { tokens: 0, callsMade: 0, result: null, folder: null, facts: {} };
    state.sittings.all.put(number, { number, ...opening, by, time, status: "sitting", ...fresh });
    state.turns.update(opening.turn, { owed: "sitting" });
  },

  "sitting.stepped": ({ type: _, ...taken }, { state: { sittings } }) => {
    const { sitting, step } = taken;
    const key = stepKey(sitting, step);
    if (taken.returned === undefined) return sittings.steps.put(key, taken);
    const attempts = [...(sittings.returns.get(key)?.attempts ?? []), taken];
    sittings.returns.put(key, { sitting, step, attempts });
  },

  "sitting.adjourned": ({ sitting }, { state }) => move(state, sitting, "adjourning", "sitting"),

  "sitting.suspended": ({ sitting }, { state }) => move(state, sitting, "suspended", null),

  // A seat whose answers were all sent back gets its tries afresh. So does every seat, if none has spoken.
  "sitting.reconvened": ({ sitting }, { state }) => {
    const { returns, steps } = state.sittings;
    const taken = steps.where("sitting", sitting);
    for (const { step, absent } of taken.some(({ speech }) => speech) ? [] : taken)
      if (absent) steps.delete(stepKey(sitting, step));
    for (const { step } of returns.where("sitting", sitting)) returns.delete(stepKey(sitting, step));
    move(state, sitting, "sitting", "sitting");
  },

  "sitting.closed": ({ sitting, outcome, result, folder, facts }, { state }) => {
    state.sittings.all.update(sitting, { result, folder, facts });
    move(state, sitting, outcome, result && outcome === "complete" ? "watching" : null);
  },

  "memory.extended": ({ type: _, ...memory }, { state, time }) =>
    state.sittings.memories.put(`${memory.voice} ${memory.sitting}`, { ...memory, time }),
};

function move(
  state: RecordState,
  sitting: number,
  status: SittingRow["status"],
  owed: "sitting" | "watching" | null,
): void {
  state.sittings.all.update(sitting, { status });
  state.turns.update(state.sittings.all.get(sitting)?.turn ?? "", { owed });
}
