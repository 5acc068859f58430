import { CarrelError } from "../core/errors.ts";
import type { Call, Page, Query, Transport } from "./transport.ts";

const RESTARTS = 10;

/** Every item of a list that only grows at its end or is paged by cursor, or its pages until `enough`. */
export async function listAll<T>(
  transport: Transport,
  call: Call<T[]>,
  enough: (page: T[]) => boolean = () => false,
): Promise<T[]> {
  const items: T[] = [];
  for (let query: Query | null = call.query ?? {}; query !== null; ) {
    const page: Page<T[]> = await transport.page({ ...call, query });
    items.push(...page.value);
    query = enough(page.value) ? null : page.next;
  }
  return items;
}

/**
 * Every item of a list from which items may leave meanwhile. One leaving pulls another back across a page
 * boundary unseen, so after each later page the one before is read again; if its end moved, the walk restarts.
 */
export async function listShifting<T extends { id: number }>(
  transport: Transport,
  call: Call<T[]>,
  enough: (page: T[]) => boolean = () => false,
): Promise<{ items: T[]; complete: boolean }> {
  for (let restart = 0; restart < RESTARTS; restart += 1) {
    const items = new Map<number, T>();
    let previous: { query: Query; last: number | undefined } | null = null;
    for (let query = call.query ?? {}; ; ) {
      const { value, next } = await transport.page({ ...call, query });
      if (previous !== null) {
        const again = await transport.send({ ...call, query: previous.query });
        if (again.at(-1)?.id !== previous.last) break;
      }
      for (const item of value) items.set(item.id, item);
      if (next === null || enough(value)) return { items: [...items.values()], complete: next === null };
      previous = { query, last: value.at(-1)?.id };
      query = next;
    }
  }
  throw new CarrelError(
    "forge-failed",
    `Carrel could not ${call.doing}, because they kept changing as it read.`,
    "Try again in a minute.",
  );
}

/**
 * Every item updated at or after `since`, from a list in order of update. Each step asks again from the last
 * time seen, so an edit or a deletion moves nothing out of view. Page numbers serve only within one second.
 */
export async function listUpdated<T extends { id: number; updated_at: string }>(
  transport: Transport,
  call: Call<T[]>,
  since: string | null,
): Promise<T[]> {
  const start = since === null ? 0 : Math.floor(Date.parse(since) / 1000) * 1000;
  const timeOf = (item: T | undefined): number => (item === undefined ? 0 : Date.parse(item.updated_at));
  const found = new Map<number, T>();
  for (let floor = start; ; ) {
    // GitHub documents `since` as "after", so ask from a second earlier.
    const from: Query = floor > 0 ? { since: new Date(floor - 1000).toISOString().replace(".000", "") } : {};
    const step = { ...call, query: { ...call.query, ...from } };
    const { items, complete } = await listShifting(transport, step, (page) => timeOf(page.at(-1)) > floor);
    for (const item of items) found.set(item.id, item);
    if (complete) return [...found.values()].filter((item) => timeOf(item) >= start);
    floor = items.reduce((latest, item) => Math.max(latest, timeOf(item)), floor);
  }
}
