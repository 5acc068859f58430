import type { Mending } from "../record/events/proposals.ts";
import type { RecordState } from "../record/state.ts";
import { isStranded } from "./unsent-files.ts";

/** The open proposal that makes just these changes to the catalogue, so that asking twice opens one. */
export function twinProposal(state: RecordState, mendings: Mending[]): number | null {
  const gistOf = (mending?: Mending): string =>
    JSON.stringify([mending?.kind, mending?.subject, mending?.summary]);
  const wanted = mendings.map(gistOf).sort().join();
  const isTwin = (number: number): boolean => {
    const waiting = state.waitingIn(number);
    return (
      waiting.length === mendings.length &&
      waiting
        .map(({ mending }) => gistOf(mending))
        .sort()
        .join() === wanted
    );
  };
  const open = state.proposals.where("status", "open").filter(({ number }) => !isStranded(state, number));
  return open.find(({ kind, number }) => kind === "holdings" && isTwin(number))?.number ?? null;
}
