import { hyphenated } from "../../base/core/words.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { nameParts, type Parts } from "./entry-parts.ts";

/** A shorter title is shared by unrelated works, so it needs the author's initial and the year beside it. */
const TELLING_TITLE_WORDS = 5;

/** A held work, or an entry in some list of references. */
export interface Mentioned {
  parts: Parts;
  isHeld: boolean;
}

export function partsOfWork({ authors, year, title, doi, arxiv, csl }: Work): Parts {
  const page = /\d+/.exec(String(csl?.page ?? ""))?.[0];
  return {
    ...nameParts(authors[0] ?? ""),
    year: String(year ?? ""),
    title,
    shorter: [...title.matchAll(/[:.?] /g)].map(({ index }) => title.slice(0, index)),
    mayBeJournal: false,
    place: csl?.volume && page ? `${csl.volume} ${page}` : "",
    doi: doi ?? null,
    arxiv: arxiv?.replace(/v\d+$/, "") ?? null,
  };
}

/**
 * Gives each a number, which it shares with all that are the same work. They meet under keys and are never compared
 * in pairs, so the cost grows with their number. Two DOIs are never one work.
 */
export function sameWorks(all: Mentioned[]): number[] {
  const parent = all.map((_, at) => at);
  const dois = all.map(({ parts }) => parts.doi?.toLowerCase());
  const rootOf = (start: number): number => {
    let at = start;
    for (let up = parent[at] ?? at; up !== at; up = parent[at] ?? at) {
      parent[at] = parent[up] ?? up;
      at = up;
    }
    return at;
  };
  const join = (one: number, other: number | undefined): boolean => {
    if (other === undefined) return false;
    const [a, b] = [rootOf(one), rootOf(other)];
    if (dois[a] && dois[b] && dois[a] !== dois[b]) return false;
    parent[a] = b;
    dois[b] ??= dois[a];
    return true;
  };
  const first = new Map<string, number>();
  for (const keysOf of [identifiers, descriptions])
    for (const [at, one] of all.entries())
      for (const key of keysOf(one)) if (!join(at, first.get(key)) && !first.has(key)) first.set(key, at);
  for (const [at, one] of all.entries())
    guesses(one).some((key) => rootOf(first.get(key) ?? at) !== rootOf(at) && join(at, first.get(key)));
  return all.map((_, at) => rootOf(at));
}

function identifiers({ parts: { doi, arxiv } }: Mentioned): string[] {
  return [doi && `doi ${doi.toLowerCase()}`, arxiv && `arxiv ${arxiv}`].flatMap((key) => key || []);
}

/** All that share one of these are the same work. */
function descriptions({ parts, isHeld }: Mentioned): string[] {
  const { names, year, title, place, mayBeJournal } = parts;
  const [dated = [], undated = [], unsigned = []] = mayBeJournal ? [] : titleKeys(parts, title);
  const placed = place && year ? names.map((name) => `${name} ${year} at ${place}`) : [];
  // She may hold the preprint, or a file that gave no author or year.
  const held = isHeld ? [...undated, ...(names.length === 0 ? unsigned : [])] : [];
  return [...dated, ...placed, ...held];
}

/** The first of these that describes another is the same work. Two that only share a guess are not. */
function guesses({ parts, isHeld }: Mentioned): string[] {
  const { title, shorter, mayBeJournal } = parts;
  const [dated = [], ...looser] = titleKeys(parts, title);
  const cut = shorter.flatMap((one) =>
    titleKeys(parts, one)
      .slice(0, isHeld ? 1 : 3)
      .flat(),
  );
  return isHeld ? cut : [...(mayBeJournal ? dated : []), ...looser.flat(), ...cut];
}

/** With author and year; with the author; and alone. */
function titleKeys({ names, initial, year }: Parts, title: string): string[][] {
  const words = hyphenated(title.replaceAll("&", " and "))
    .replace(/^(?:an?|the)-/, "")
    .split("-");
  const letters = words.join("");
  if (letters === "") return [];
  const isTelling = words.length >= TELLING_TITLE_WORDS;
  const dated = names.map((name) => `${name} ${isTelling ? "" : initial} ${year} ${letters}`);
  return isTelling ? [dated, names.map((name) => `${name} ${letters}`), [letters]] : [dated];
}
