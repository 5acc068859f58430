import { z } from "zod";
import { hyphenated } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type Card, cardsOf, mergeTimes } from "./cards.ts";
import { plainWords } from "./filing.ts";
import { flagCalled } from "./flags.ts";

export const SORTS = ["author", "year", "title", "added"] as const;
export type Sort = (typeof SORTS)[number];

/** Stands for any flag that warns of a file's text. */
export const ANY_READING_FLAG = "reading";

const Year = z
  .string()
  .regex(/^-?\d{1,4}$/, "Give a year, such as 2019.")
  .transform(Number)
  .optional();

export const Browsing = z
  .object({
    words: z.string().optional(),
    kind: z.string().optional(),
    since: Year,
    until: Year,
    tag: z.string().optional(),
    flag: z.string().optional(),
    sort: z.enum(SORTS).catch("added"),
    order: z.enum(["asc", "desc"]).optional().catch(undefined),
  })
  .refine(({ since, until }) => since === undefined || until === undefined || since <= until, {
    path: ["until"],
    error: "This year comes before the first. Swap the two.",
  })
  .transform((asked) => ({ ...asked, order: asked.order ?? usualOrder(asked.sort) }));
export type Browsing = z.infer<typeof Browsing>;

export type DatedCard = Card & { added: string | null };

export interface Catalogue {
  /** Every work, with her notes on works. */
  cards: DatedCard[];
  /** How many works have each, in the order in which to offer them. */
  kinds: [string, number][];
  tags: [string, number][];
  flags: [string, number][];
}

const collator = new Intl.Collator("en", { sensitivity: "base", numeric: true });
const UNSPACED = /[\p{sc=Han}\p{sc=Kana}\p{sc=Hira}\p{sc=Hang}\p{sc=Thai}]/u;

export function usualOrder(sort: Sort): "asc" | "desc" {
  return sort === "year" || sort === "added" ? "desc" : "asc";
}

export async function catalogueOf(library: Library): Promise<Catalogue> {
  const times = mergeTimes(library);
  const cards = (await cardsOf(library)).map((card) =>
    Object.assign(card, { added: times.get(card.proposal) ?? null }),
  );
  const works = cards.filter(({ isAttached }) => !isAttached);
  const tags = new Map<string, [string, number]>();
  for (const [tag, number] of tally(works.flatMap((card) => card.tags))) {
    const [spelling, others] = tags.get(hyphenated(tag)) ?? [tag, 0];
    tags.set(hyphenated(tag), [spelling, others + number]);
  }
  const label = (flag: string): string => flagCalled(flag).label;
  return {
    cards,
    kinds: tally(cards.map(({ kind }) => kind)),
    tags: [...tags.values()],
    flags: tally(works.flatMap(({ flags }) => flags)).sort(([a], [b]) =>
      collator.compare(label(a), label(b)),
    ),
  };
}

function tally(values: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => collator.compare(a, b));
}

export function withTag(cards: DatedCard[], tag: string): DatedCard[] {
  const wanted = hyphenated(tag);
  const spellings = [...new Set(cards.flatMap(({ tags }) => tags))].filter(
    (one) => hyphenated(one) === wanted,
  );
  return cards.filter(({ tags }) => tags.some((one) => spellings.includes(one)));
}

export interface Listed {
  cards: DatedCard[];
  /** How many works there are to choose from. Notes on works count only when notes are asked for. */
  among: number;
  /** How many more would fit, but for having no year. */
  undated: number;
}

export function browse({ cards }: Catalogue, asked: Browsing): Listed {
  const { words = "", kind, since, until, tag, flag } = asked;
  // A word may be cut short at its end. In a script without spaces it may begin anywhere.
  const wanted = plainWords(words)
    .split("-")
    .filter(Boolean)
    .map((word) => (UNSPACED.test(word) ? word : `-${word}`));
  const isFlag = (name: string): boolean => {
    if (flag !== ANY_READING_FLAG) return name === flag;
    const { warns, fromReader } = flagCalled(name);
    return Boolean(warns && fromReader);
  };
  const all = cards.filter(({ isAttached }) => !isAttached || kind === "note");
  const fitting = (tag ? withTag(all, tag) : all).filter(
    (card) =>
      (!kind || card.kind === kind) &&
      (!flag || card.flags.some(isFlag)) &&
      wanted.every((word) => card.words.includes(word)),
  );
  const isDated = since !== undefined || until !== undefined;
  const placed = fitting.filter(
    ({ year }) => !isDated || (year !== null && year >= (since ?? year) && year <= (until ?? year)),
  );
  const undated = isDated ? fitting.filter(({ year }) => year === null).length : 0;
  return { cards: placed.sort(inOrder(asked)), among: all.length, undated };
}

/** What lacks the thing that is sorted by comes last, in either order. Ties go by author, year and title. */
function inOrder({ sort, order }: Browsing): (a: DatedCard, b: DatedCard) => number {
  const by = (field: Sort, a: DatedCard, b: DatedCard, sign: number = 1): number => {
    const [one, other] = [a[field], b[field]];
    if (one === other) return 0;
    if (one === null || one === "") return 1;
    if (other === null || other === "") return -1;
    const isText = field === "author" || field === "title";
    return sign * (isText ? collator.compare(String(one), String(other)) : one < other ? -1 : 1);
  };
  const sign = order === "asc" ? 1 : -1;
  return (a, b) =>
    by(sort, a, b, sign) ||
    by("author", a, b) ||
    by("year", a, b) ||
    by("title", a, b) ||
    (a.id < b.id ? -1 : 1);
}
