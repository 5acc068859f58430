import type { LibraryView } from "../../library/view.ts";
import type { RequestSection } from "../../record/call-manifest.ts";
import { spendKeys } from "../../record/state.ts";

/** Tokens cannot be counted before a call. Three bytes a token errs high for prose in any script. */
export const BYTES_PER_TOKEN = 3;

/** A call is not made unless it has at least this much room for its answer. */
export const LEAST_OUTPUT_TOKENS = 256;

export function estimateTokens(sections: Pick<RequestSection, "text">[]): number {
  return Math.ceil(
    sections.reduce((bytes, { text }) => bytes + Buffer.byteLength(text), 0) / BYTES_PER_TOKEN,
  );
}

export interface Allowance {
  tokens: number;
  /** Names the limit, for when it is reached. */
  refusal: string;
}

export interface Spending {
  payer: string;
  time: string;
  /** Spent on this turn in all, and the part of that which the record does not have yet. */
  turn: number;
  unrecorded: number;
}

/** What is left under the tightest of the caps in carrel.yml. */
export function allowance({ state, main }: LibraryView, spending: Spending): Allowance {
  const { budgets } = main.rules.settings();
  const keys = spendKeys(spending.time, spending.payer);
  const today = (key: string): number => (state.spend.get(key)?.tokens ?? 0) + spending.unrecorded;
  const cap = (name: keyof typeof budgets, spent: number, scope: string, advice: string): Allowance => ({
    tokens: budgets[name] - spent,
    refusal:
      `This would pass the budget of ${budgets[name].toLocaleString("en")} tokens ${scope}, so the model was not called. ` +
      `${advice}, or raise budgets.${name} in carrel.yml.`,
  });
  return [
    cap("turn", spending.turn, "for one turn", "Ask something shorter"),
    cap("person", today(keys.person), "for one person in a day", "Wait until midnight UTC"),
    cap("day", today(keys.day), "for the library in a day", "Wait until midnight UTC"),
  ].reduce((tightest, next) => (next.tokens < tightest.tokens ? next : tightest));
}
