import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { EMBEDDER, type Verification } from "../../kernel/record/events/agents.ts";
import type { Folding, RecordPart } from "../../kernel/record/folds/fold.ts";
import { type Cell, cellKey } from "../tables/record.ts";

/** Where on the record something lies. `order` falls between the numbers of the turns before and after it. */
export interface When {
  entry: number;
  time: string;
  order: number;
}

/** The like calls of one entry. */
export interface Calls extends When {
  role: string;
  binding: string;
  conversation: string;
  turn: string;
  sitting: number;
  calls: number;
  failed: number;
}

export class StatementTables extends Tables {
  readonly calls = this.table<Calls>("statement_calls", ["entry", "conversation", "turn", "sitting"]);
  /** Every check, where a turn keeps only its last. */
  readonly checks = this.table<When & { text: string; verification: Verification }>("statement_checks");
  readonly filings = this.table<When>("statement_filings");
  /** Every reading of a cell, where a table keeps only the last. */
  readonly cells = this.table<When & Cell & { cell: string }>("statement_cells", ["cell"]);
  /** What roles wrote under a grant. */
  readonly written = this.table<When & { path: string; turn: string; role: string }>("statement_written");
}

function when({ state, link, time }: Folding): When {
  return { entry: link.entry, time, order: state.counters.get().turn + 0.5 };
}

function count(call: Omit<EventOf<"call.made">, "type" | "manifest">, folding: Folding): void {
  const { state, link } = folding;
  const { role, outcome, turn = "", sitting = 0, models } = call;
  // An `offline` call that used local models counts as a use of those.
  const binding = models ? `local:${models.join(" + ")}` : call.binding;
  const conversation = call.conversation ?? state.turns.get(turn)?.conversation ?? "";
  const table = state.of(StatementTables).calls;
  const key = [link.entry, role, binding, conversation, turn, sitting].join(" ");
  const { calls = 0, failed = 0 } = table.get(key) ?? {};
  const counts = { calls: calls + 1, failed: failed + Number(!["complete", "tool-use"].includes(outcome)) };
  table.put(key, { ...when(folding), role, binding, conversation, turn, sitting, ...counts });
}

/** It adds no event. It keeps what the other folds forget: when each thing was done, and by which model. */
export const STATEMENT_RECORD: RecordPart<[]> = {
  events: [],
  tables: StatementTables,
  folds: {
    "call.made": count,
    "texts.embedded": (request, folding) => count({ ...request, role: EMBEDDER }, folding),
    "text.verified": ({ text, verification }, folding) => {
      const key = `${folding.link.entry} ${text} ${verification.rulings[0]?.claim}`;
      folding.state.of(StatementTables).checks.put(key, { ...when(folding), text, verification });
    },
    "artifact.proposed": ({ artifact }, folding) =>
      folding.state.of(StatementTables).filings.put(artifact, when(folding)),
    "table.changed": ({ cells }, folding) => {
      for (const one of cells) {
        const cell = cellKey(one.work, one.column);
        folding.state
          .of(StatementTables)
          .cells.put(`${folding.link.entry} ${cell}`, { ...when(folding), ...one, cell });
      }
    },
    "draft.written": ({ path, turn }, folding) =>
      folding.state
        .of(StatementTables)
        .written.put(path, { ...when(folding), path, turn, role: folding.actor.name }),
  },
};
