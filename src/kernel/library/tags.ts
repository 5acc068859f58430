import { hyphenated } from "../../base/core/words.ts";
import type { Retagging, Work } from "./manifest.ts";

export const TAG_CHARACTERS = 60;

/** Case, accents and punctuation do not make another tag. */
export function isSameTag(one: string, other: string): boolean {
  return hyphenated(one) === hyphenated(other);
}

export function hasTag({ tags = [] }: Work, written: string): boolean {
  return tags.some((tag) => isSameTag(tag, written));
}

export function retagged(work: Work, { tag, remove }: Retagging): Pick<Work, "tags"> {
  const others = (work.tags ?? []).filter((one) => !isSameTag(one, tag));
  return { tags: remove ? others : [...others, tag].sort((a, b) => a.localeCompare(b, "en")) };
}

/** Each tag with the number of works that have it, by name. */
export function tagsOf(works: Work[]): { tag: string; works: number }[] {
  const counted = new Map<string, { tag: string; works: number }>();
  for (const tag of works.flatMap(({ tags = [] }) => tags).sort()) {
    const known = counted.get(hyphenated(tag)) ?? { tag, works: 0 };
    counted.set(hyphenated(tag), { ...known, works: known.works + 1 });
  }
  return [...counted.values()].sort((a, b) => a.tag.localeCompare(b.tag, "en"));
}
