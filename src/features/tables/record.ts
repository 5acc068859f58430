import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { PointerText } from "../../base/core/pointer.ts";
import { Tables } from "../../base/external/table.ts";
import { TurnId } from "../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { ArtifactName } from "../drafts/record.ts";

/** One work's answer to one question. Every table that asks the question shares it, so it is paid for once. */
const Cell = z.object({
  work: z.string(),
  column: z.string(),
  status: z.enum(["quoted", "unverified", "not-reported", "by-rules", "not-found", "not-read", "corrected"]),
  value: z.string(),
  pointers: z.array(PointerText),
  /** The text that was read, and by whom. A correction has neither. */
  copy: Sha256.optional(),
  binding: z.string().optional(),
  /** Why it is unverified, or why a silence proves nothing. */
  note: z.string().optional(),
  /** While a long work is `not-read`: the byte up to which it had no answer. */
  readTo: z.int().min(0).optional(),
  /** The command that made a correction. */
  turn: TurnId.optional(),
});
export type Cell = z.infer<typeof Cell>;

const Definition = z.object({
  name: ArtifactName,
  columns: z.array(z.string()),
  works: z.array(z.string()),
  /** `all` or a tag, by which a later run finds new works. */
  set: z.string().optional(),
  /** The command that asked these questions. */
  turn: TurnId.optional(),
});
export type Definition = z.infer<typeof Definition>;

const EVENTS = [
  z.object({ type: z.literal("table.changed"), table: Definition.optional(), cells: z.array(Cell) }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export class EvidenceTables extends Tables {
  readonly definitions = this.table<Definition>("evidence_tables");
  readonly cells = this.table<Cell>("evidence_cells");
  /** Kept apart, so that no reading can overwrite one. */
  readonly corrections = this.table<Cell & { by: string }>("evidence_corrections");
}

/** Signs count: "age > 65" is not "age < 65". */
export function columnKey(column: string): string {
  return column
    .normalize()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[?. ]+$/, "")
    .trim();
}

export function cellKey(work: string, column: string): string {
  return `${work} ${columnKey(column)}`;
}

export const TABLE_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: EvidenceTables,
  folds: {
    "table.changed": ({ table, cells }, { state, actor }) => {
      const tables = state.of(EvidenceTables);
      if (table) tables.definitions.put(table.name, table);
      for (const cell of cells) {
        const key = cellKey(cell.work, cell.column);
        if (cell.status === "corrected") tables.corrections.put(key, { ...cell, by: actor.name });
        else tables.cells.put(key, cell);
      }
    },
  },
  pointers: { "table.changed": ({ cells }) => cells.flatMap(({ pointers }) => pointers) },
};
