import { timestamp } from "../../base/core/machine.ts";
import { byCarrel } from "../record/entry.ts";
import { isInForce } from "../record/state.ts";
import type { Library } from "./library.ts";
import type { Ledger } from "./view.ts";

const HEADING = byCarrel(
  "Reserve a share of the budget",
  "No model is called until the most that it can cost is set aside",
);

/** `inTurn` queues each write, for a caller that also writes to the library while its calls are under way. */
export function ledgerOf(
  library: Library,
  inTurn: <Result>(work: () => Promise<Result>) => Promise<Result> = (work) => work(),
): Ledger {
  const { state, presence } = library;
  return {
    holder: (name) => `${presence.id}/${name}`,
    inForce: (time) =>
      state.usage.reservations
        .all()
        .filter((one) => isInForce(state, one, time) && !presence.hasDied(one.holder.split("/")[0] ?? "")),
    append: (decide) =>
      inTurn(() =>
        library.append(HEADING, (draft, time) => {
          const { event, result } = decide(time);
          if (event) draft.add(event);
          return result;
        }),
      ),
    refresh: () => inTurn(() => library.refresh()),
    note: (call) => library.callNotes.begin(call),
    takeAnswer: (asked) => library.callNotes.takeAnswer(asked),
  };
}

/** Whether calls that were made from here may have yet to reach the record. */
export function hasCallsUnderWay(library: Library): boolean {
  const reservations = ledgerOf(library).inForce(timestamp(library.machine.now()));
  return reservations.some(({ holder }) => holder.startsWith(library.presence.id));
}
