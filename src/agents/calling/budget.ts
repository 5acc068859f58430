import { costAt, costOf, inMoney, type Money } from "../../library/governance/money.ts";
import type { LibraryView } from "../../library/view.ts";
import type { RequestSection } from "../../record/call-manifest.ts";
import type { Tokens } from "../../record/events/agents.ts";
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
  /** What the calls serve. Each has a budget of its own. */
  serves: "turn" | "sitting";
  /** Spent on that in all, and what has been spent that the record does not have yet. */
  total: number;
  unrecorded: number;
}

/** What is left under the tightest of the caps on tokens in carrel.yml. */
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
  return tightest(
    cap(spending.serves, spending.total, `for one ${spending.serves}`, "Ask something shorter"),
    cap("person", today(keys.person), "for one person in a day", "Wait until midnight UTC"),
    cap("day", today(keys.day), "for the library in a day", "Wait until midnight UTC"),
  );
}

export interface MoneyCap {
  period: "day" | "month";
  cap: number;
  spent: number;
}

/** The caps in money that are set, each with what the record shows to be spent under it. */
export function moneyCaps({ state }: LibraryView, money: Money, time: string): MoneyCap[] {
  const periods = { day: time.slice(0, "yyyy-mm-dd".length), month: time.slice(0, "yyyy-mm".length) };
  return (["day", "month"] as const).flatMap((period) => {
    const cap = money.caps[period];
    return cap === undefined
      ? []
      : { period, cap, spent: costOf(money, state.usage.by("day", periods[period])) };
  });
}

/** A call that is about to be made, and the calls before it that the record does not have yet. */
export interface Purchase {
  binding: string;
  input: number;
  time: string;
  unrecorded: (Tokens & { binding: string })[];
}

/** How many tokens each cap in money leaves a call, its prompt included. None of the prompt is taken to be cached. */
export function affordable(view: LibraryView, { binding, input, time, unrecorded }: Purchase): Allowance[] {
  const { money } = view.main.rules.settings();
  if (!money) return [];
  const price = money.prices[binding];
  return moneyCaps(view, money, time).map(({ period, cap, spent }) => {
    if (!price) {
      const refusal =
        `There is a cap in money, and ${binding} has no price, so the model was not called. ` +
        "Give it one under money.prices in carrel.yml; 0 will do for a model that is free.";
      return { tokens: 0, refusal };
    }
    const left = cap - spent - costOf(money, unrecorded) - costAt(price, { input, cached: 0, output: 0 });
    const each = costAt(price, { input: 0, cached: 0, output: 1 });
    const refusal =
      `This would pass the cap of ${inMoney(cap, money.currency)} for the library in a ${period}, so the model was not called. ` +
      `Wait until the next ${period} begins in UTC, or raise money.caps.${period} in carrel.yml.`;
    if (each === 0) return { tokens: left < 0 && price.input > 0 ? 0 : Number.POSITIVE_INFINITY, refusal };
    return { tokens: input + Math.floor(left / each), refusal };
  });
}

export function tightest(first: Allowance, ...others: Allowance[]): Allowance {
  return others.reduce((least, next) => (next.tokens < least.tokens ? next : least), first);
}
