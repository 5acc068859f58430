import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import type { Tables } from "../../../base/external/table.ts";
import type { KnownEvent, Link } from "../entry.ts";
import type { EventOf, EventSchema, EventsIn, EventType } from "../event.ts";
import type { Counters } from "../rows.ts";
import type { RecordState } from "../state.ts";

/** The state that an event changes, and who recorded that event, when and in which entry. */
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
export type FoldsFor<Schemas extends readonly EventSchema[]> = Folds<keyof EventsIn<Schemas> & EventType>;

/** A feature's share of the record. */
export interface RecordPart<Schemas extends readonly EventSchema[]> {
  events: Schemas;
  tables: new (database: Sqlite) => Tables;
  /** One for each of its own events, and for any other that it follows. */
  folds: Partial<Folds> & FoldsFor<Schemas>;
  /** The pointers in each event, which `check` resolves. */
  pointers?: { [Type in EventType]?: (event: EventOf<Type>) => string[] };
  /** What else `check` should report of an event. */
  faultIn?(event: KnownEvent): { rule: string; message: string } | null;
}

export function countUpTo(state: RecordState, counter: keyof Counters, number: number): void {
  if (number > state.counters.get()[counter]) state.counters.set({ [counter]: number });
}

export type AnyRecordPart = Omit<RecordPart<[]>, "events"> & { events: readonly EventSchema[] };
