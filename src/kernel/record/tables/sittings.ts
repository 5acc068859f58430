import type { Actor } from "../../../base/core/actor.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import type { EventOf } from "../event.ts";

export interface SittingRow extends Omit<EventOf<"sitting.opened">, "type" | "sitting"> {
  number: number;
  by: Actor;
  time: string;
  /** `adjourning`: she has asked it to stop, and it is not written up yet. */
  status: "sitting" | "adjourning" | "suspended" | "complete" | "adjourned";
  tokens: number;
  callsMade: number;
  result: string | null;
  folder: string | null;
  facts: EventOf<"sitting.closed">["facts"];
}

export type Step = Omit<EventOf<"sitting.stepped">, "type">;

export interface Remembered extends Omit<EventOf<"memory.extended">, "type"> {
  time: string;
}

export class SittingTables {
  static readonly SCHEMA = [
    Table.schema("sittings", ["form", "turn", "conversation", "status"]),
    Table.schema("sitting_steps", ["sitting"]),
    Table.schema("sitting_returns", ["sitting"]),
    Table.schema("memories", ["voice"]),
  ].join("\n");

  readonly all: Table<SittingRow>;
  /** The steps that are settled, and the answers that were sent back on the way, each by `stepKey`. */
  readonly steps: Table<Step>;
  readonly returns: Table<{ sitting: number; step: string; attempts: Step[] }>;
  readonly memories: Table<Remembered>;

  constructor(database: Sqlite) {
    this.all = new Table(database, "sittings");
    this.steps = new Table(database, "sitting_steps");
    this.returns = new Table(database, "sitting_returns");
    this.memories = new Table(database, "memories");
  }

  convenedBy(turn: string): SittingRow | null {
    return this.all.last("turn", turn, 1)[0] ?? null;
  }
}

/** The step whose value lists the earlier turns that the seats were shown. */
export const BACKGROUND_STEP = "background";

export function stepKey(sitting: number, step: string): string {
  return `${sitting} ${step}`;
}

export function isUnderWay(sitting: SittingRow | null): boolean {
  return sitting?.status === "sitting" || sitting?.status === "adjourning";
}
