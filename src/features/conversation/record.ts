import { z } from "zod";
import { Tables } from "../../base/external/table.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";

const ReaderTold = z.object({
  type: z.literal("reader.told"),
  /** The forge's id for the account. Neither her name nor her words are recorded. */
  account: z.int(),
  thread: z.int().min(1),
  /** False while the comment is still to be posted. */
  shown: z.boolean(),
});

const EVENTS = [ReaderTold] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type ToldReader = Omit<z.infer<typeof ReaderTold>, "type"> & { time: string };

export class ReaderTables extends Tables {
  readonly told = this.table<ToldReader>("readers_told");
}

export const CONVERSATION_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: ReaderTables,
  folds: {
    "reader.told": ({ account, thread, shown }, { state, time }) =>
      state.of(ReaderTables).told.put(String(account), { account, thread, shown, time }),
  },
};
