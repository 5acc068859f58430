import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";
import { PointerText, parsePointer } from "../../../base/core/pointer.ts";
import { Tables } from "../../../base/external/table.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";
import { SittingNumber } from "../engine/record.ts";

const EVENTS = [
  /** `words` points into her own turn, so that nobody has reworded the decision. */
  z.object({ type: z.literal("sitting.decided"), sitting: SittingNumber, words: PointerText }),
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export interface DecisionRow {
  sitting: number;
  words: string;
  by: Actor;
  time: string;
}

export class ColloquyTables extends Tables {
  /** By the pointer to their words. */
  readonly decisions = this.table<DecisionRow>("sitting_decisions", ["sitting"]);
}

export const COLLOQUY_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: ColloquyTables,
  folds: {
    "sitting.decided": ({ sitting, words }, { state, actor: by, time }) => {
      state.of(ColloquyTables).decisions.put(words, { sitting, words, by, time });
      // No model is shown a command. A decision is something that she said, so it counts as an aside: shown, and not answered.
      state.turns.update(parsePointer(words).id, { kind: "aside", formerKind: "command" });
    },
  },
  pointers: {
    "sitting.decided": ({ words }) => [words],
  },
};
