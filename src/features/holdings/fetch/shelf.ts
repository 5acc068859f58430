import type { CslRecord } from "../../../base/citations/csl.ts";
import { describedAs } from "../../../kernel/library/catalogue.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { KnownWorks } from "../entries/known-works.ts";

/** How the library stands with a work. */
export interface Standing {
  work: Work;
  /** `withdrawn`: she retracted or superseded it. */
  state: "held" | "without-text" | "waiting" | "withdrawn";
  /** Whether a file of it is held or waiting. */
  hasFile: boolean;
  /** The proposal that it waits in. */
  proposal: number | null;
}

/** Null for a work that is neither held nor waiting. */
export function standingOf({ main, state }: Library, known: KnownWorks, record: CslRecord): Standing | null {
  const described = describedAs(record);
  const found = known.identified(described)[0] ?? (record.title ? known.described(described)[0] : undefined);
  if (!found) return null;
  const { now: work, hasFile, isHeld } = found;
  const standing = { work, hasFile, proposal: null };
  if (main.manifest.tombstones.get(work.id)) return { ...standing, state: "withdrawn" };
  if (main.filesOf(work.id).length > 0) return { ...standing, state: "held" };
  if (isHeld && !hasFile) return { ...standing, state: "without-text" };
  const item = state.items
    .where("status", "waiting")
    .find(({ holding, mending }) => (hasFile ? holding?.work : mending?.subject) === work.id);
  return { ...standing, state: "waiting", proposal: item?.proposal ?? null };
}
