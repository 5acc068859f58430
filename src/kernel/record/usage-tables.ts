import { Tables } from "../../base/external/table.ts";
import type { Reservation, Tokens } from "./events/agents.ts";

export const DIMENSIONS = ["conversation", "role", "person", "day"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** What one model used for one conversation, role, person or day. Models are kept apart, as each has its price. */
export interface Use extends Tokens {
  id: string;
  binding: string;
  calls: number;
}

export class UsageTables extends Tables {
  /** The latest name of each person, by `actorKey`. */
  readonly people = this.table<{ name: string }>("people");
  /** By role: the last entry in which a call of its was complete. */
  readonly answered = this.table<{ entry: number }>("answered");
  /** When passages were last embedded, on any machine. */
  readonly embedded = this.cell<{ time: string | null }>("embedded", { time: null });
  /** By holder. Some may have lapsed. */
  readonly reservations = this.table<Reservation>("reservations");
  private readonly uses = this.table<Use>("uses");

  add(ids: Record<Dimension, string>, binding: string, tokens: Tokens): void {
    for (const dimension of DIMENSIONS) {
      const key = `${dimension} ${ids[dimension]} ${binding}`;
      const was = this.uses.get(key) ?? { calls: 0, input: 0, cached: 0, cacheWritten: 0, output: 0 };
      this.uses.put(key, {
        id: ids[dimension],
        binding,
        calls: was.calls + 1,
        input: was.input + tokens.input,
        cached: was.cached + tokens.cached,
        cacheWritten: (was.cacheWritten ?? 0) + (tokens.cacheWritten ?? 0),
        output: was.output + tokens.output,
      });
    }
  }

  /** `prefix` narrows the ids: a month, say, among the days. */
  by(dimension: Dimension, prefix = ""): Use[] {
    return this.uses.startingWith(`${dimension} ${prefix}`);
  }
}
