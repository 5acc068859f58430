import type { Sqlite } from "../../base/external/sqlite.ts";
import { retractedCopies } from "../disclosure/retracted.ts";
import { termsOfQuery } from "./query.ts";
import type { Hit, Search } from "./search.ts";
import { TIERS, tokenOf, WordsIndex } from "./words-index.ts";

/** So many are ranked in full, whichever page is asked for, so that the pages agree. */
const RANKED = 60;

export interface Matches {
  hits: Hit[];
  total: number;
}

/**
 * One page of all that a search of the holdings finds. After the best come all the other passages that have any of the
 * words, those with more and rarer words first.
 */
export async function everyMatch(
  search: Search,
  database: Sqlite,
  query: string,
  { skip, size }: { skip: number; size: number },
): Promise<Matches> {
  const best = await search.seek(query, "store", RANKED);
  const ranked = new Set(best.map(({ key }) => key));
  const rest = database
    .transaction(() => matchingKeys(search, database, query))
    .filter((key) => !ranked.has(key));
  const wanted = rest.slice(Math.max(0, skip - best.length), Math.max(0, skip + size - best.length));
  return {
    hits: [...best.slice(skip, skip + size), ...search.at(query, "store", wanted, size)],
    total: best.length + rest.length,
  };
}

function matchingKeys(search: Search, database: Sqlite, query: string): number[] {
  const index = new WordsIndex(database, "store", search.copies());
  const keysWith = (form: string): number[] => {
    const groups = form.split(" ").map((term) => TIERS.map((tier) => tokenOf(term, tier)));
    const keys = index.keysWith(groups, Number.MAX_SAFE_INTEGER);
    if (groups.length === 1) return keys;
    return index
      .at(keys)
      .flatMap(({ key, label, body }) => (` ${label} | ${body} `.includes(` ${form} `) ? key : []));
  };
  const scores = new Map<number, number>();
  for (const { forms } of termsOfQuery(search.view, query, "store")) {
    const keys = new Set(forms.flatMap(keysWith));
    for (const key of keys) scores.set(key, (scores.get(key) ?? 0) + 1 / Math.log(2 + keys.size));
  }
  return index
    .standing([...scores.keys()], retractedCopies(search.view.main))
    .sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || a - b);
}
