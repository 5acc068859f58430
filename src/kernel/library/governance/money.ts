import { z } from "zod";
import type { Tokens } from "../../record/events/agents.ts";
import { ModelName } from "./binding.ts";

const PRICED_TOKENS = 1_000_000;

/** What both Anthropic and OpenAI charge for writing to the kind of cache that Carrel asks for, against plain input. */
const CACHE_WRITE_RATE = 1.25;

const Amount = z.number("must be a plain number, such as 2.50, with no currency sign").min(0);

/** For a million tokens. Cached ones cost as much as any other input, unless they have a price of their own. */
const Price = z.strictObject({
  input: Amount,
  cached: Amount.optional(),
  "cache-write": Amount.optional(),
  output: Amount,
});
export type Price = z.infer<typeof Price>;

export const Money = z.strictObject({
  currency: z.string().regex(/^[A-Z]{3}$/, "must be three capital letters, such as USD"),
  prices: z.record(ModelName, Price),
  /** For the whole library, by the calendar in UTC. */
  caps: z.strictObject({ day: Amount.optional(), month: Amount.optional() }).default({}),
});
export type Money = z.infer<typeof Money>;

/** `tokens.input` includes those read from a cache, and those written to one. */
export function costAt(price: Price, { input, cached, cacheWritten = 0, output }: Tokens): number {
  const read = (input - cached - cacheWritten) * price.input + cached * (price.cached ?? price.input);
  const written = cacheWritten * (price["cache-write"] ?? CACHE_WRITE_RATE * price.input);
  return (read + written + output * price.output) / PRICED_TOKENS;
}

/** A prompt at its dearest: none of it is found in a cache, and where Carrel asks for caching, all is written to one. */
export function dearestPrompt(binding: string, input: number): Tokens {
  return { input, cached: 0, cacheWritten: binding.startsWith("compatible:") ? 0 : input, output: 0 };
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
