import { z } from "zod";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";

const EVENTS = [
  /** Until then, or until the chore has been done since `last`, other runners leave it to this worker. */
  z.object({
    type: z.literal("chore.claimed"),
    chore: z.string(),
    last: z.string().nullable(),
    worker: z.string(),
    until: z.iso.datetime(),
  }),
  z.object({
    type: z.literal("chore.released"),
    chore: z.string(),
    worker: z.string(),
    /** The ids of what it got through, for a chore that goes round the library a part at a time. */
    covered: z.array(z.string()).optional(),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export class UpkeepTables extends Tables {
  /** By the chore's name. */
  readonly claims = this.table<EventOf<"chore.claimed">>("chore_claims");
  /** When a chore last got to something, by the chore's name and that thing's id. */
  readonly covered = this.table<{ time: string }>("chore_covered");
}

export const UPKEEP_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: UpkeepTables,
  folds: {
    "chore.claimed": (claim, { state }) => state.of(UpkeepTables).claims.put(claim.chore, claim),
    "chore.released": ({ chore, worker, covered: ids = [] }, { state, time }) => {
      const { claims, covered } = state.of(UpkeepTables);
      for (const id of ids) covered.put(`${chore} ${id}`, { time });
      if (claims.get(chore)?.worker === worker) claims.delete(chore);
    },
  },
};
