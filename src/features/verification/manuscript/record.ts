import { Tables } from "../../../base/external/table.ts";
import type { OtherSentence, Ruling } from "../../../kernel/record/events/agents.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";

export interface Kept {
  judged: Ruling | OtherSentence;
  binding: string;
}

export class ManuscriptTables extends Tables {
  /** By the hash of all that the ruling depended on. */
  readonly rulings = this.table<Kept>("manuscript_rulings", []);
}

export const MANUSCRIPT_RECORD: RecordPart<[]> = {
  events: [],
  tables: ManuscriptTables,
  folds: {
    "text.verified": ({ verification: { rulings, others = [], binding }, bases }, { state }) => {
      for (const judged of bases ? [...rulings, ...others] : []) {
        const basis = bases?.[judged.claim];
        if (basis) state.of(ManuscriptTables).rulings.put(basis, { judged, binding });
      }
    },
  },
};
