import { z } from "zod";
import type { Tokens } from "../../record/events/agents.ts";
import { ModelName } from "./binding.ts";

const PRICED_TOKENS = 1_000_000;

const Amount = z.number("must be a plain number, such as 2.50, with no currency sign").min(0);

/** For a million tokens. Cached ones cost as much as any other input, unless they have a price of their own. */
const Price = z.strictObject({ input: Amount, cached: Amount.optional(), output: Amount });
export type Price = z.infer<typeof Price>;

export const Money = z.strictObject({
  currency: z.string().regex(/^[A-Z]{3}$/, "must be three capital letters, such as USD"),
  prices: z.record(ModelName, Price),
  /** For the whole library, by the calendar in UTC. */
  caps: z.strictObject({ day: Amount.optional(), month: Amount.optional() }).default({}),
});
export type Money = z.infer<typeof Money>;

/** `tokens.input` includes the cached ones. */
export function costAt(price: Price, { input, cached, output }: Tokens): number {
  const read = (input - cached) * price.input + cached * (price.cached ?? price.input);
  return (read + output * price.output) / PRICED_TOKENS;
}

/** A model that has no price adds nothing. */
export function costOf({ prices }: Money, uses: (Tokens & { binding: string })[]): number {
  return uses.reduce((sum, use) => {
    const price = prices[use.binding];
    return sum + (price ? costAt(price, use) : 0);
  }, 0);
}

export function inMoney(amount: number, currency: string): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: amount < 1 ? 4 : 2 };
  return `${amount.toLocaleString("en", digits)} ${currency}`;
}
