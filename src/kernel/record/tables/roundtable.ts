import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export interface DistilledMemory extends Omit<EventOf<"memory.distilled">, "type"> {
  time: string;
}

export type Drift = Omit<EventOf<"affinity.drifted">, "type">;

export class RoundtableTables {
  static readonly SCHEMA = [
    Table.schema("distilled_memories", ["voice"]),
    Table.schema("affinity_drifts"),
  ].join("\n");

  /** By `memoryKey`. */
  readonly memories: Table<DistilledMemory>;
  readonly drifts: Table<Drift>;

  constructor(database: Sqlite) {
    this.memories = new Table(database, "distilled_memories");
    this.drifts = new Table(database, "affinity_drifts");
  }
}

export function memoryKey({ sitting, place }: Pick<DistilledMemory, "sitting" | "place">): string {
  return `${sitting} ${place}`;
}
