import { CARREL } from "../../../base/core/actor.ts";
import { timestamp } from "../../../base/core/machine.ts";
import type { ReadOnlyLibrary } from "../../../kernel/operations/operation.ts";
import type { Chore, Schedule } from "../../../kernel/reconciler/duties.ts";
import { crawl, crawlSummary } from "./crawl.ts";
import { CrawlTables } from "./record.ts";

const DAY_MS = 86_400_000;

export const CRAWL_CHORE: Chore = {
  name: "crawl",
  command: "carrel crawl",
  schedule,
  calendar: schedule,
  async run({ library, progress, signal }) {
    const crawled = await crawl(library, {
      scope: "nightly",
      actor: CARREL,
      reason: "A crawl was due",
      progress,
      signal,
    });
    return { ok: crawled.ok, summary: crawlSummary(crawled) };
  },
};

function schedule({ state, main, machine }: ReadOnlyLibrary): Schedule {
  const { last, founded } = state.of(CrawlTables).progress.get();
  const start = founded ?? timestamp(machine.now());
  if (!last) return { last: null, due: start, since: start };
  // Counted in whole days, or a scheduled run that came a minute earlier than yesterday's would skip a night.
  const day = Math.floor(Date.parse(last.time) / DAY_MS) + main.rules.settings().upkeep["crawl-days"];
  return { last: last.time, due: timestamp(new Date(day * DAY_MS)) };
}
