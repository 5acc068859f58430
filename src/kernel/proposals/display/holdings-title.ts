import { count, flattened, series } from "../../../base/core/words.ts";
import type { Item } from "../../record/rows.ts";

type Held = Pick<Item, "holding" | "mending">;

/** What a proposal of files and entries does, in numbers. Null when it brings neither. */
export function holdingsTitle(items: Held[]): string | null {
  const many = (noun: string, isOne: (item: Held) => unknown, plural?: string): string | false => {
    const number = items.filter(isOne).length;
    return number > 0 && count(number, noun, plural);
  };
  const added = [
    many("entry", ({ mending }) => mending?.kind === "entry", "entries"),
    many("file", ({ holding }) => holding?.outcome === "shelved"),
  ].filter((words) => words !== false);
  const quarantined = many("file", ({ holding }) => holding?.outcome === "quarantined");
  if (added.length === 0 && !quarantined) return null;
  const duplicates = many("duplicate", ({ mending }) => mending?.kind === "duplicate");
  const tagged = new Set(items.flatMap(({ mending }) => (mending?.tagging ? mending.subject : []))).size;
  const acts = [
    added.length > 0 && `add ${series(added)} to the holdings`,
    quarantined && `quarantine ${quarantined}`,
    duplicates && `note ${duplicates}`,
    tagged > 0 && `tag ${count(tagged, "work")}`,
  ].filter((words) => words !== false);
  return series(acts).replace(/^./, (first) => first.toUpperCase());
}

/** The works' titles, and then the names of the files in quarantine. */
export function namesIn(items: Held[]): string[] {
  const entries = items.flatMap(({ mending }) => (mending?.kind === "entry" ? mending : []));
  const entered = new Set(entries.map(({ subject }) => subject));
  const files = items.flatMap(({ holding }) => (holding && !entered.has(holding.work ?? "") ? holding : []));
  const names = [
    ...entries.flatMap(({ entry, summary }) => (entry?.isNew ? summary : [])),
    ...files.flatMap(({ outcome, title, name }) => (outcome === "shelved" ? (title ?? name) : [])),
    ...files.flatMap(({ outcome, name }) => (outcome === "quarantined" ? name : [])),
  ];
  return [...new Set(names.map(flattened))];
}
