import type { Reservation } from "./events/agents.ts";
import type { RecordState } from "./state.ts";

export function isInForce({ turns }: RecordState, { until, claim }: Reservation, time: string): boolean {
  const turn = claim && turns.get(claim.turn);
  return until > time && (!claim || (Boolean(turn?.owed) && turn?.claim?.worker === claim.worker));
}
