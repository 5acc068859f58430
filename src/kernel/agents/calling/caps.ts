import { pixelsIn } from "../../../base/core/picture.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import { costAt, costOf, dearestPrompt, inMoney, type Money } from "../../library/governance/money.ts";
import type { LibraryView } from "../../library/view.ts";
import type { RequestSection } from "../../record/call-manifest.ts";
import type { Reservation, Tokens } from "../../record/events/agents.ts";
import { spendKeys } from "../../record/state.ts";

/** Tokens cannot be counted before a call. Three bytes a token errs high for prose in any script. */
export const BYTES_PER_TOKEN = 3;

/** A call is not made unless it has at least this much room for its answer. */
export const LEAST_OUTPUT_TOKENS = 256;

/** Anthropic's rule for a picture that it does not shrink. A picture is paid for by its area, and not by its bytes. */
const PIXELS_PER_TOKEN = 750;

export function estimateTokens(sections: Pick<RequestSection, "text" | "pictures">[]): number {
  const bytes = sections.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const pixels = sections
    .flatMap(({ pictures = [] }) => pictures)
    .reduce((sum, one) => sum + pixelsIn(one), 0);
  return Math.ceil(bytes / BYTES_PER_TOKEN + pixels / PIXELS_PER_TOKEN);
}

export interface Allowance {
  tokens: number;
  /** Names the limit, for when it is reached. */
  refusal: string;
}

/** Tokens and money that the record's totals do not hold: reserved, or spent and not yet recorded. */
export type Share = Pick<Reservation, "payer" | "tokens" | "cost">;

/** Who is paying, when, and what must be counted besides the record. */
export interface Spending {
  payer: string;
  time: string;
  besides: Share[];
}

/** What is left under one of the caps on tokens in carrel.yml. */
export function tokenCap(
  { main }: LibraryView,
  name: "turn" | "sitting" | "person" | "day",
  spent: number,
): Allowance {
  const cap = main.rules.settings().budgets[name];
  const [scope, advice] = TOKEN_CAPS[name];
  return {
    tokens: cap - spent,
    refusal:
      `This would pass the budget of ${cap.toLocaleString("en")} tokens ${scope}, so the model was not called. ` +
      `${advice}, or raise budgets.${name} in carrel.yml.`,
  };
}

const TOKEN_CAPS = {
  turn: ["for one turn", "Ask something shorter"],
  sitting: ["for one sitting", "Ask something shorter"],
  person: ["for one person in a day", "Wait until midnight UTC"],
  day: ["for the library in a day", "Wait until midnight UTC"],
} as const;

function tokensLeftToday(view: LibraryView, { payer, time, besides }: Spending): Allowance {
  const keys = spendKeys(time, payer);
  const spent = (key: string, shares: Share[]): number =>
    (view.state.spend.get(key)?.tokens ?? 0) + total(shares, "tokens");
  const payersOwn = besides.filter((share) => share.payer === payer);
  return tightest(
    tokenCap(view, "person", spent(keys.person, payersOwn)),
    tokenCap(view, "day", spent(keys.day, besides)),
  );
}

function total(shares: Share[], of: "tokens" | "cost"): number {
  return shares.reduce((sum, share) => sum + share[of], 0);
}

type MoneyCap = { period: "day" | "month"; cap: number; spent: number };

/** The caps in money that are set, each with what the record shows to be spent under it. */
export function moneyCaps({ state }: LibraryView, money: Money, time: string): MoneyCap[] {
  const periods = { day: time.slice(0, "yyyy-mm-dd".length), month: time.slice(0, "yyyy-mm".length) };
  return (["day", "month"] as const).flatMap((period) => {
    const cap = money.caps[period];
    if (cap === undefined) return [];
    return { period, cap, spent: costOf(money, state.usage.by("day", periods[period])) };
  });
}

/** How many tokens the daily and monthly caps leave a call, its prompt included. */
export function roomUnderCaps(
  view: LibraryView,
  spending: Spending,
  binding: string,
  input: number,
): Allowance {
  const { money } = view.main.rules.settings();
  const inTokens = tokensLeftToday(view, spending);
  if (!money) return inTokens;
  const price = money.prices[binding];
  const affordable = moneyCaps(view, money, spending.time).map(({ period, cap, spent }) => {
    if (!price) {
      const refusal =
        `There is a cap in money, and ${binding} has no price, so the model was not called. ` +
        "Give it one under money.prices in carrel.yml; 0 will do for a model that is free.";
      return { tokens: 0, refusal };
    }
    const left = cap - spent - total(spending.besides, "cost") - costAt(price, dearestPrompt(binding, input));
    const each = costAt(price, { input: 0, cached: 0, output: 1 });
    const refusal =
      `This would pass the cap of ${inMoney(cap, money.currency)} for the library in a ${period}, so the model was not called. ` +
      `Wait until the next ${period} begins in UTC, or raise money.caps.${period} in carrel.yml.`;
    if (each === 0) return { tokens: left < 0 && price.input > 0 ? 0 : Number.POSITIVE_INFINITY, refusal };
    return { tokens: input + Math.floor(left / each), refusal };
  });
  return tightest(inTokens, ...affordable);
}

/**
 * What may be reserved ahead of need, so that most calls need no entry of their own: half of what is free, which leaves
 * room for others, and no more than one turn can use.
 */
export function advance(view: LibraryView, spending: Spending): Share {
  const { budgets, money } = view.main.rules.settings();
  const tokens = Math.max(0, Math.min(budgets.turn, Math.floor(tokensLeftToday(view, spending).tokens / 2)));
  const worstCosts = Object.entries(money?.prices ?? {}).flatMap(([binding, price]) => [
    costAt(price, dearestPrompt(binding, tokens)),
    costAt(price, { input: 0, cached: 0, output: tokens }),
  ]);
  const halves = (money ? moneyCaps(view, money, spending.time) : []).map(
    ({ cap, spent }) => (cap - spent - total(spending.besides, "cost")) / 2,
  );
  return {
    payer: spending.payer,
    tokens,
    cost: Math.max(0, Math.min(Math.max(0, ...worstCosts), ...halves)),
  };
}

export function tightest(first: Allowance, ...others: Allowance[]): Allowance {
  return others.reduce((least, next) => (next.tokens < least.tokens ? next : least), first);
}

/** The provider's figures, or else an estimate. A call that was broken off is paid for, though its count never came. */
export function tokensUsed({ usage, raw, text }: Completion, input: number, brokenOff: boolean): Tokens {
  const output = estimateTokens([{ text }]);
  if (usage) return brokenOff ? { ...usage, output: Math.max(usage.output, output) } : usage;
  return { input: brokenOff || raw !== null || text !== "" ? input : 0, cached: 0, output };
}
