import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type SittingRow, SittingTables } from "./record.ts";
import { roleOf } from "./said.ts";

/** The scout reads for all the others. */
const SCOUT_SHARES = 2;
/** What is kept for a later call, besides a prompt like the present one: the speeches that it will hear, and its answer. */
const LATER_CALL_TOKENS = 6000;

/** The most tokens that reading may add to a sitting in which so many seats speak, if one of them scouts. */
export function mostReadingTokens({ main }: LibraryView, seats: number): number {
  const { reading, sitting } = main.rules.settings().budgets;
  return Math.min(reading * (seats + SCOUT_SHARES - 1), Math.floor(sitting / 2));
}

/** The tokens that a seat's tool rounds may add to one answer, and those that they have added. */
export interface ReadingGrant {
  tokens: number;
  used: number;
}

/** Shares out what a sitting can spare for reading, after what its remaining calls will need. */
export class ReadingBudget {
  private readonly agents: AgentContext;
  private readonly opening: SittingRow;
  private readonly open = new Set<ReadingGrant>();

  constructor(agents: AgentContext, opening: SittingRow) {
    this.agents = agents;
    this.opening = opening;
  }

  /** `prompt` is the size of the seat's request, in tokens. Release the grant when it has answered. */
  grant(part: Part, prompt: number, scouts: boolean): ReadingGrant {
    const { view, caller } = this.agents;
    const { number, calls } = this.opening;
    const { reading, sitting } = view.main.rules.settings().budgets;
    const { steps, returns } = view.state.of(SittingTables);
    const settled = steps.where("sitting", number).filter(({ seat }) => seat);
    const all = [...settled, ...returns.where("sitting", number).flatMap(({ attempts }) => attempts)];
    const own = all.filter(({ seat }) => seat && roleOf(seat) === part.role);
    const promised = sum([...this.open].map(({ tokens }) => tokens));
    const kept = Math.max(1, calls.most - settled.length) * (prompt + LATER_CALL_TOKENS);
    const tokens = Math.min(
      reading * (scouts ? SCOUT_SHARES : 1) - sum(own.map(({ read = 0 }) => read)),
      sitting / 2 - sum(all.map(({ read = 0 }) => read)) - promised,
      // What a seat finds makes every later prompt longer, so half of what is spare stays so.
      (caller.budget.room(part.binding, 0).tokens - kept) / 2 - promised,
    );
    const grant = { tokens: Math.max(0, Math.floor(tokens)), used: 0 };
    this.open.add(grant);
    return grant;
  }

  release(grant: ReadingGrant): void {
    this.open.delete(grant);
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}
