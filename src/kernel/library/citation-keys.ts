import { familyOf } from "../../base/citations/names.ts";
import { hyphenated } from "../../base/core/words.ts";
import type { ApprovedMain } from "./approved-main.ts";
import type { Work } from "./manifest.ts";

/** The key of each of these works, by its id. No two differ only in case, since BibTeX takes those for one. */
export function keysOf(main: ApprovedMain, works: Work[]): Map<string, string> {
  const first = new Map(main.manifest.works.all().map((work) => [work.id, work]));
  const given = new Map<string, number>();
  for (const { work, time, fields } of main.manifest.corrections.all())
    if (fields.key) given.set(work, Math.max(Date.parse(time), given.get(work) ?? 0));
  // Of two that want one key, it stays with the work that it was made for, or else with the first to be given it.
  const rank = ({ id, key }: Work): number => (key ? (given.get(id) ?? Number.MAX_SAFE_INTEGER) : 0);
  const ordered = [...works].sort((a, b) => rank(a) - rank(b) || (a.id < b.id ? -1 : 1));
  const taken = new Set<string>();
  const keys = new Map<string, string>();
  const take = ({ id }: Work, key: string): boolean => {
    if (taken.has(key.toLowerCase())) return false;
    taken.add(key.toLowerCase());
    keys.set(id, key);
    return true;
  };
  const wanted = (work: Work): string => safeKey(work.key ?? "") || madeKey(first.get(work.id) ?? work);
  for (const work of ordered.filter((one) => !take(one, wanted(one)))) {
    let key = wanted(work) + (work.key ? `-${work.id.slice(0, 6)}` : work.id.slice(6));
    while (!take(work, key)) key += "x";
  }
  return keys;
}

/** With a hyphen for whatever would end the key in pandoc, or break it in LaTeX. */
export function safeKey(key: string): string {
  return key
    .normalize()
    .replace(/[^\p{L}\p{N}_]+/gu, (signs) => (/^(?:[:./+-]|:\/\/)$/.test(signs) ? signs : "-"))
    .replace(/^[:./+-]+|[:./+-]+$/g, "");
}

/** From the work as first catalogued, and its id, so that neither a correction nor a newcomer breaks her `\cite`. */
export function madeKey({ id, authors, title, year, csl }: Work): string {
  const [name] = csl?.author ?? [];
  const lead = name?.literal ?? (name ? familyOf(name) : lastName(authors[0] ?? "")).replaceAll(" ", "");
  const words = hyphenated(`${lead} ${title}`).match(/[a-z]+/g) ?? [];
  return `${words.find((word) => !/^(?:an?|the|on)$/.test(word)) ?? "work"}${year ?? ""}-${id.slice(0, 6)}`;
}

/** Cruder than `surname`, and never to be improved: keys that are in her manuscripts were made with it. */
function lastName(author: string): string {
  const [beforeComma = author, afterComma] = author.split(",");
  if (afterComma !== undefined) return beforeComma.trim();
  return /(?:\b(?:van|von|de|der|den|da|di|du|la|le) )*\S+$/u.exec(author.trim())?.[0] ?? author;
}
