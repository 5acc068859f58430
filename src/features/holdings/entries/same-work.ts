import { hyphenated } from "../../../base/core/words.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { folded } from "../extract/sections.ts";
import { surnamesOf } from "../intake/versions.ts";

export type Description = Omit<Work, "id">;

/** A shorter title, such as "Editorial", recurs even under one name. */
const LEAST_TITLE_LETTERS = 16;

/** Whether one says what the other denies. */
export function areRivals(one: Description, other: Description): boolean {
  const differ = (a: unknown, b: unknown): boolean =>
    Boolean(a && b) && folded(String(a)) !== folded(String(b));
  const firstPage = ({ csl }: Description): string | undefined => /\w+/.exec(csl?.page ?? "")?.[0];
  return (
    differ(one.doi, other.doi) ||
    differ(one.arxiv, other.arxiv) ||
    differ(one.csl?.volume, other.csl?.volume) ||
    differ(one.csl?.edition, other.csl?.edition) ||
    differ(firstPage(one), firstPage(other))
  );
}

/** Most of the words of the shorter title are in the longer. */
export function haveLikeTitles(one: Description, other: Description): boolean {
  const [short = [], long = []] = [one, other]
    .map(({ title }) => hyphenated(title).split("-"))
    .sort((a, b) => a.length - b.length);
  return short.filter((word) => long.includes(word)).length > 0.7 * short.length;
}

/** For two descriptions with one title. A title alone joins nothing. */
export function agreeBesidesTitle(one: Description, other: Description): boolean {
  const [first] = surnamesOf(one);
  if (!first || first !== surnamesOf(other)[0] || areRivals(one, other)) return false;
  if (one.csl?.type && other.csl?.type && one.csl.type !== other.csl.type) return false;
  if (one.year !== null && other.year !== null) return one.year === other.year;
  return folded(one.title).length >= LEAST_TITLE_LETTERS;
}

/** A chapter carries its book's ISBN. */
export function isWholeBook({ species, csl }: Description): boolean {
  return csl?.type ? csl.type === "book" : species === "book";
}
