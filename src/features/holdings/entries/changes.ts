import { isDeepStrictEqual } from "node:util";
import type { CslRecord } from "../../../base/citations/csl.ts";
import { isHers, recordOf } from "../../../kernel/library/description.ts";
import { hasTag, isSameTag } from "../../../kernel/library/tags.ts";
import { IMPORTED } from "./entry.ts";
import type { Known } from "./known-works.ts";

/** The fields that a record changes, and those where it yields to a correction of hers. */
export function changedFields(
  { row, now, corrections }: Known,
  record: CslRecord,
  source: string,
): { csl: CslRecord | null; kept: string[] } {
  const present: CslRecord = recordOf(now);
  const differs = (field: string): boolean => !isDeepStrictEqual(present[field], record[field]);
  const imported: CslRecord = Object.assign(
    {},
    row.describedBy === IMPORTED && row.csl,
    ...corrections.map((one) => one.source === IMPORTED && one.csl),
  );
  // What her catalogue said last time is not said again, or it would undo what she has corrected since.
  const fresh = Object.keys(record).filter((field) =>
    source === IMPORTED
      ? !isDeepStrictEqual(imported[field], record[field])
      : now.csl?.[field] === undefined && !isHers(now, field),
  );
  const kept = fresh.filter((field) => !(field in imported) && now.sources?.[field] === "person");
  const set = fresh.filter((field) => !kept.includes(field));
  return {
    csl: set.some(differs) ? Object.fromEntries(set.map((field) => [field, record[field]])) : null,
    kept: kept.filter(differs),
  };
}

/** Those that the work has no value for, unless she has cleared them. */
export function lackingFields({ now }: Known, record: CslRecord): CslRecord | null {
  const present: CslRecord = recordOf(now);
  const lacking = Object.entries(record).filter(
    ([field]) => present[field] === undefined && !isHers(now, field),
  );
  return lacking.length > 0 ? Object.fromEntries(lacking) : null;
}

/** A tag that she has taken off is not put back. */
export function newTags({ row, now, corrections }: Known, tags: string[]): string[] {
  return tags.filter(
    (tag) =>
      !hasTag(now, tag) &&
      !hasTag(row, tag) &&
      !corrections.some(({ retag }) => retag && isSameTag(retag.tag, tag)),
  );
}
