import type { Actor } from "../../../base/core/actor.ts";
import type { Link } from "../entry.ts";
import type { EventOf, EventType } from "../event.ts";
import type { Counters } from "../rows.ts";
import type { RecordState } from "../state.ts";

/** The state that an event changes, and the filing of that event. */
export interface Folding {
  state: RecordState;
  actor: Actor;
  time: string;
  link: Link;
}

export type Folds<Types extends EventType = EventType> = {
  [Type in Types]: (event: EventOf<Type>, folding: Folding) => void;
};

/** The folds for one list of event schemas. A new event does not compile until it has a fold. */
export type FoldsFor<Schemas extends readonly { shape: { type: { value: EventType } } }[]> = Folds<
  Schemas[number]["shape"]["type"]["value"]
>;

export function countUpTo(state: RecordState, counter: keyof Counters, number: number): void {
  if (number > state.counters.get()[counter]) state.counters.set({ [counter]: number });
}
