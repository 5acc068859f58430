import { timestamp } from "../../core/machine.ts";
import type { Tokens } from "../../record/events/agents.ts";
import { type Allowance, affordable, allowance, tightest } from "./budget.ts";
import type { CallerOptions } from "./caller.ts";

type Cost = Tokens & { binding: string };

/** What one turn or sitting has spent, including what the record does not know of yet. */
export class Purse {
  private readonly options: CallerOptions;
  private spent: number;
  private unrecorded: Cost[] = [];
  /** The most that each call under way can cost. Calls made side by side must not each count on the same room. */
  private readonly reserved = new Set<Cost>();

  constructor(options: CallerOptions) {
    this.options = options;
    const { turns, sittings } = options.view.state;
    this.spent =
      (options.sitting ? sittings.all.get(options.sitting) : turns.get(options.turn ?? ""))?.tokens ?? 0;
  }

  /** What the tightest budget leaves for a request whose prompt is `input` tokens long. */
  room(binding: string, input: number): Allowance {
    const { view, machine, payer, sitting } = this.options;
    const time = timestamp(machine.now());
    const unrecorded = [...this.unrecorded, ...this.reserved];
    const total = this.spent + tokensOf([...this.reserved]);
    const serves = sitting ? "sitting" : "turn";
    return tightest(
      allowance(view, { payer, time, serves, total, unrecorded: tokensOf(unrecorded) }),
      ...affordable(view, { binding, input, time, unrecorded }),
    );
  }

  /** As `room`, within the context that a compatible model is said to hold. */
  roomForPrompt(binding: string, input: number): Allowance {
    const budget = this.room(binding, input);
    const size = this.options.view.main.rules.settings().compatible["context-tokens"];
    if (!binding.startsWith("compatible:") || budget.tokens <= size) return budget;
    const refusal =
      `The prompt would not fit in the ${size.toLocaleString("en")} tokens that the model is said to hold, so it was not sent. ` +
      "Ask something shorter, or give the model a larger context and raise compatible.context-tokens in carrel.yml.";
    return { tokens: size, refusal };
  }

  reserving<Result>(most: Cost, call: () => Promise<Result>): Promise<Result> {
    this.reserved.add(most);
    return call().finally(() => this.reserved.delete(most));
  }

  spend(cost: Cost): void {
    this.spent += tokensOf([cost]);
    this.unrecorded.push(cost);
  }

  /** From now on the record counts what was spent so far. */
  recorded(): void {
    this.unrecorded = [];
  }
}

function tokensOf(costs: Tokens[]): number {
  return costs.reduce((sum, { input, output }) => sum + input + output, 0);
}
