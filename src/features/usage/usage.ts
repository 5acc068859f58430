import { z } from "zod";
import { timestamp } from "../../base/core/machine.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { moneyCaps } from "../../kernel/agents/calling/caps.ts";
import { costOf, inMoney, type Money } from "../../kernel/library/governance/money.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { DIMENSIONS, type Dimension, type Use } from "../../kernel/record/usage-tables.ts";

const ROWS_SHOWN = 10;

export interface Amounts {
  calls: number;
  /** Includes the cached tokens. */
  input: number;
  cached: number;
  output: number;
  /** At today's prices, for the models that have one. Null when none of them has. */
  cost: number | null;
  /** The models that `cost` leaves out. */
  unpriced: string[];
}

/** `id` is null for calls that belong to no conversation. */
export type UsageRow = Amounts & { id: string | null; name: string };

export interface Usage {
  currency: string | null;
  total: Amounts;
  /** Days come newest first, and the rest largest first. */
  by: Record<Dimension, UsageRow[]>;
  caps: { period: "day" | "month"; cap: number; spent: number }[];
}

export function usageOf(view: LibraryView, now: Date): Usage {
  const { usage } = view.state;
  const { money } = view.main.rules.settings();
  const rows = (dimension: Dimension): UsageRow[] => {
    const grouped = new Map<string, Use[]>();
    for (const use of usage.by(dimension)) grouped.set(use.id, [...(grouped.get(use.id) ?? []), use]);
    const all = [...grouped].map(([id, uses]) => ({
      id: id || null,
      name: nameOf(view, dimension, id),
      ...sum(uses, money),
    }));
    return dimension === "day" ? all.reverse() : all.sort((a, b) => b.input + b.output - a.input - a.output);
  };
  return {
    currency: money?.currency ?? null,
    total: sum(usage.by("role"), money),
    by: { conversation: rows("conversation"), role: rows("role"), person: rows("person"), day: rows("day") },
    caps: money ? moneyCaps(view, money, timestamp(now)) : [],
  };
}

/** A conversation goes by its number, since its title may be the words of a turn. */
function nameOf({ state }: LibraryView, dimension: Dimension, id: string): string {
  if (dimension === "person") return state.usage.people.get(id)?.name ?? id;
  const thread = dimension === "conversation" && state.conversations.get(id)?.thread;
  return thread ? `${id} (#${thread})` : id || "none";
}

function sum(uses: Use[], money: Money | undefined): Amounts {
  const total = (field: "calls" | "input" | "cached" | "output"): number =>
    uses.reduce((sofar, use) => sofar + use[field], 0);
  const models = [...new Set(uses.map(({ binding }) => binding))];
  const unpriced = models.filter((model) => !money?.prices[model]);
  return {
    ...{ calls: total("calls"), input: total("input"), cached: total("cached"), output: total("output") },
    cost: money && unpriced.length < models.length ? Number(costOf(money, uses).toFixed(6)) : null,
    unpriced,
  };
}

function usageText({ currency, total, by, caps }: Usage, most = ROWS_SHOWN): string {
  const figure = (number: number): string => number.toLocaleString("en");
  const priced = ({ cost, unpriced }: Amounts): string =>
    cost === null ? "no price" : `${unpriced.length > 0 ? "at least " : ""}${inMoney(cost, currency ?? "")}`;
  const line = (row: Amounts): string =>
    `${figure(row.input + row.output)} tokens (${figure(row.input)} read, ${row.cached > 0 ? `${figure(row.cached)} of them cached, ` : ""}${figure(row.output)} written) in ${count(row.calls, "call")}${currency ? ` · ${priced(row)}` : ""}`;
  const list = (dimension: Dimension): string =>
    paragraphs(
      `### By ${dimension}`,
      bullets(by[dimension].slice(0, most).map((row) => `${plain(row.name)}: ${line(row)}`)),
      by[dimension].length > most && `\`carrel usage --all\` lists ${by[dimension].length - most} more.`,
    );
  const limits = caps.map(
    ({ period, cap, spent }) =>
      `${period === "day" ? "Today" : "This month"}: ${inMoney(spent, currency ?? "")} of a cap of ${inMoney(cap, currency ?? "")}.`,
  );
  if (total.calls === 0)
    return paragraphs("No provider's model has been called, so no tokens were spent.", ...limits);
  return paragraphs(
    `**In all:** ${line(total)}`,
    ...limits,
    ...DIMENSIONS.map(list),
    currency
      ? "Days are in UTC. Cost is worked out from the prices now in carrel.yml; your provider's bill is the authority."
      : "Days are in UTC. To see cost, give prices under `money` in carrel.yml.",
    currency && total.unpriced.length > 0 && `There is no price for ${series(total.unpriced.map(code))}.`,
  );
}

export const showUsage = operation({
  name: "usage",
  does: "shows tokens and cost, by conversation, role, person and day",
  returns: "`{currency, total, by: {conversation, role, person, day}, caps: [{period, cap, spent}]}`",
  needs: "reader",
  input: z.object({
    all: z.boolean().optional().describe("list every row, and not only the first ten of each kind"),
  }),
  run: ({ library }) => usageOf(library, library.machine.now()),
  text: (usage, _, { all }) => usageText(usage, all ? Number.POSITIVE_INFINITY : undefined),
  on: { cli: { usage: "--all" }, slash: {} },
});
