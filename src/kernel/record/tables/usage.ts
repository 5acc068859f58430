import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Cell, Table } from "../../../base/external/table.ts";
import type { Reservation, Tokens } from "../events/agents.ts";

export const DIMENSIONS = ["conversation", "role", "person", "day"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** What one model used for one conversation, role, person or day. Models are kept apart, as each has its price. */
export interface Use extends Tokens {
  id: string;
  binding: string;
  calls: number;
}

export class UsageTables {
  static readonly SCHEMA = [
    Table.schema("uses"),
    Table.schema("people"),
    Table.schema("answered"),
    Table.schema("embedded"),
    Table.schema("reservations"),
  ].join("\n");

  /** The latest name of each person, by `actorKey`. */
  readonly people: Table<{ name: string }>;
  /** By role: the last entry in which a call of its was complete. */
  readonly answered: Table<{ entry: number }>;
  /** When passages were last embedded, on any machine. */
  readonly embedded: Cell<{ time: string | null }>;
  /** By holder. Some may have lapsed. */
  readonly reservations: Table<Reservation>;
  private readonly uses: Table<Use>;

  constructor(database: Sqlite) {
    this.uses = new Table(database, "uses");
    this.reservations = new Table(database, "reservations");
    this.people = new Table(database, "people");
    this.answered = new Table(database, "answered");
    this.embedded = new Cell<{ time: string | null }>(database, "embedded", { time: null });
  }

  add(ids: Record<Dimension, string>, binding: string, tokens: Tokens): void {
    for (const dimension of DIMENSIONS) {
      const key = `${dimension} ${ids[dimension]} ${binding}`;
      const was = this.uses.get(key) ?? { calls: 0, input: 0, cached: 0, output: 0 };
      this.uses.put(key, {
        id: ids[dimension],
        binding,
        calls: was.calls + 1,
        input: was.input + tokens.input,
        cached: was.cached + tokens.cached,
        output: was.output + tokens.output,
      });
    }
  }

  /** `prefix` narrows the ids: a month, say, among the days. */
  by(dimension: Dimension, prefix = ""): Use[] {
    return this.uses.startingWith(`${dimension} ${prefix}`);
  }
}
