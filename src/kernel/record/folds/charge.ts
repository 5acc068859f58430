import type { EventOf } from "../event.ts";
import { type RecordState, sittingSpendKey, spendKeys } from "../state.ts";

type Bill = Omit<EventOf<"call.made">, "type" | "manifest" | "outcome">;

/** Counts tokens against each budget that they fall under. */
export function charge(state: RecordState, time: string, bill: Bill): void {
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
