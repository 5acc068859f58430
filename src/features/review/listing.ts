import { CarrelError } from "../../base/core/errors.ts";
import { behindLfs } from "../../base/git/lfs.ts";
import type { Library } from "../../kernel/library/library.ts";
import { flagRank } from "../../kernel/proposals/display/holdings-text.ts";
import type { Item } from "../../kernel/record/rows.ts";

/** What needs her eye comes first. */
const GROUPS: [string, (item: Item) => unknown][] = [
  ["Quarantined", ({ holding }) => holding?.outcome === "quarantined"],
  ["Flagged", ({ holding }) => holding?.flags.length],
  ["Entries to look at", ({ mending }) => mending?.entry?.marks.length],
  ["Read again", ({ mending }) => mending?.reread],
  ["Files to shelve", ({ holding }) => holding],
  ["Added to works that are here", ({ mending }) => mending?.entry && !mending.entry.isNew],
  ["New entries", ({ mending }) => mending?.entry?.hasText],
  ["New entries without text", ({ mending }) => mending?.entry],
  ["Duplicates", ({ mending }) => mending?.kind === "duplicate"],
  ["Tags", ({ mending }) => mending?.tagging],
  ["Changes to the catalogue", () => true],
];

/** Every item of a proposal about the holdings, each in one group. */
export function inGroups(items: Item[]): { group: string; item: Item }[] {
  const gravity = ({ holding, mending }: Item): number =>
    holding?.flags.length ? flagRank(holding) : -(mending?.reread?.numbers ?? 0);
  return items
    .map((item) => ({ item, place: GROUPS.findIndex(([, holds]) => holds(item)), gravity: gravity(item) }))
    .sort((a, b) => a.place - b.place || a.gravity - b.gravity)
    .map(({ item, place }) => ({ item, group: GROUPS[place]?.[0] ?? "" }));
}

const FOLDERS = { text: /^store\/access\//, original: /^store\/(masters|quarantine)\// };

/** The git object of a proposed file as it came, or of the text that was read from it. */
export function proposedBlob({ files = [] }: Item, part: keyof typeof FOLDERS): string | null {
  return files.find(({ path, oid }) => oid && FOLDERS[part].test(path))?.oid ?? null;
}

/** Lets her read a file before she decides on it. */
export async function proposedFile(
  { state, repository }: Library,
  key: string,
  part: keyof typeof FOLDERS,
): Promise<{ item: Item; content: Buffer }> {
  const item = state.items.get(key);
  const blob = item?.status === "waiting" && (await repository.readBlob(proposedBlob(item, part) ?? ""));
  if (item && blob) return { item, content: await behindLfs(repository, blob) };
  throw new CarrelError(
    "not-found",
    "That file is not waiting for your decision, or this computer has no copy of it.",
    "If it was merged, it is among the holdings.",
  );
}
