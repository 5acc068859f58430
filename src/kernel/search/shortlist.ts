import type { QueryTerm } from "./query.ts";
import type { Weights } from "./weights.ts";
import { TIERS, type Tier, TOTALS, tokenOf, type WordsIndex } from "./words-index.ts";

/** How many keys are read, over all of a query's terms, for each place on the shortlist. */
const KEYS_READ = 20;
const STRENGTH: Record<Tier, number> = { 1: 1, 2: 1.35, 3: 1.7 };
/** Roughly the share of a neighbour's words that a place does not have already. */
const NEW_IN_NEIGHBOUR = 0.7;
/** When some lists were cut short, the places that have this many of the rarest terms are looked for directly. */
const TOGETHER = [2, 3, 6];

export interface WeightedTerm extends QueryTerm {
  /** About how many places satisfy it. */
  places: number;
  /** Inverse document frequency, adjusted for repetition. */
  rarity: number;
  /** By key, how strongly the places that were read satisfy it. */
  strengths: Map<number, number>;
}

export interface Shortlist {
  /** In the query's order. */
  terms: WeightedTerm[];
  meanLength: number;
  keys: number[];
  /** Whether a place was seen to have one of the words, and so can raise its neighbours' scores. */
  hasWord(key: number): boolean;
  /** Whether a longer list would have had more. */
  cut: boolean;
}

type Tallies = Map<string, number>;

/** The places that are worth scoring. It reads a bounded number of keys, however large the library. */
export function shortlist(index: WordsIndex, asked: QueryTerm[], size: number, weights: Weights): Shortlist {
  const words = asked.flatMap(({ forms }) => forms.flatMap((form) => form.split(" ")));
  const tallies = index.tallies([...Object.values(TOTALS), ...words.flatMap(tokensOf)]);
  const total = tallies.get(TOTALS.places) ?? 0;
  const terms = asked.map((term): WeightedTerm => {
    const places = Math.min(total, sum(term.forms.map((form) => placesWith(form, tallies))));
    const idf = Math.log(1 + (total - places + 0.5) / (places + 0.5));
    const once = sum(term.forms.map((form) => tallies.get(tokenOf(form, 1)) ?? 0));
    // Smoothed so that it is 1 for a word of which nothing is known.
    const repetition = (3 * (Math.max(0, places - once) + 1)) / (places + 3);
    const rarity = idf * repetition ** weights.repetitionPower;
    return { ...term, places, rarity, strengths: new Map() };
  });
  const rarestFirst = terms.filter(({ places }) => places > 0).sort((a, b) => a.places - b.places);

  let budget = size * KEYS_READ;
  let cut = false;
  for (const [done, term] of rarestFirst.entries()) {
    const share = Math.ceil(budget / (rarestFirst.length - done));
    const isWhole = readPlaces(index, term, tallies, share);
    budget -= Math.min(share, term.places);
    // The tallies are of the whole library, and a search that is kept to some works may have read all that they hold.
    cut ||= !isWhole && term.places > share && term.kind !== "time";
  }
  if (cut) readTogether(index, rarestFirst, tallies, size);

  const found = tallyFound(rarestFirst);
  const scored = Array.from(found, ([key, { own }]) => {
    let score = own;
    for (const [distance, share] of weights.neighbours)
      score += NEW_IN_NEIGHBOUR * share * (found.get(key + distance)?.forNeighbours ?? 0);
    return { key, score };
  }).sort((a, b) => b.score - a.score || b.key - a.key);
  const keys = scored.slice(0, size).map(({ key }) => key);
  const meanLength = (tallies.get(TOTALS.characters) ?? 0) / total || 1;
  const hasWord = (key: number): boolean => (found.get(key)?.forNeighbours ?? 0) > 0;
  return { terms, meanLength, keys, hasWord, cut: cut || scored.length > size };
}

/** Returns whether it read them all. */
function readPlaces(
  index: WordsIndex,
  { forms, strengths }: WeightedTerm,
  tallies: Tallies,
  limit: number,
): boolean {
  let isWhole = true;
  const read = (groups: string[][], strength: number): void => {
    const room = limit - strengths.size;
    const keys = room > 0 ? index.keysWith(groups, room) : [];
    isWhole &&= keys.length < room;
    for (const key of keys) if (!strengths.has(key)) strengths.set(key, strength);
  };
  for (const form of forms)
    if (form.includes(" ") && placesWith(form, tallies) > 0) read(form.split(" ").map(tokensOf), 1);
  for (const tier of TIERS) {
    const tokens = forms.map((form) => tokenOf(form, tier)).filter((token) => tallies.get(token));
    if (tokens.length > 0) read([tokens], STRENGTH[tier]);
  }
  return isWhole;
}

/** Words that are each too common to read to the end may still be rare together. */
function readTogether(index: WordsIndex, rarestFirst: WeightedTerm[], tallies: Tallies, limit: number): void {
  const lists = rarestFirst
    .map((term) => ({ ...term, tokens: term.forms.flatMap(tokensOf).filter((token) => tallies.get(token)) }))
    .filter(({ kind, tokens }) => kind !== "time" && tokens.length > 0);
  for (const count of new Set(TOGETHER.map((most) => Math.min(most, lists.length)))) {
    const rarest = lists.slice(0, count);
    if (count < 2 || rarest.every(({ places, strengths }) => strengths.size >= places)) continue;
    const groups = rarest.map(({ tokens }) => tokens);
    const keys = index.keysWith(groups, limit);
    for (const { strengths } of rarest) for (const key of keys) strengths.set(key, strengths.get(key) ?? 1);
    if (keys.length === 0) return;
  }
}

/** By key: a rough score from a place's own words, and what they add to its neighbours' scores. */
function tallyFound(terms: WeightedTerm[]): Map<number, { own: number; forNeighbours: number }> {
  const found = new Map<number, { own: number; forNeighbours: number }>();
  const timeLast = terms.toSorted((a, b) => Number(a.kind === "time") - Number(b.kind === "time"));
  for (const { kind, rarity, strengths } of timeLast)
    for (const [key, strength] of strengths) {
      const known = found.get(key);
      const [own, forNeighbours] = [rarity * strength, kind === "word" ? rarity : 0];
      if (known) {
        known.own += own;
        known.forNeighbours += forNeighbours;
      } else if (kind !== "time") found.set(key, { own, forNeighbours });
    }
  return found;
}

/** For a phrase, that of its rarest term. */
function placesWith(form: string, tallies: Tallies): number {
  return Math.min(
    ...form.split(" ").map((term) => sum(tokensOf(term).map((token) => tallies.get(token) ?? 0))),
  );
}

function tokensOf(term: string): string[] {
  return TIERS.map((tier) => tokenOf(term, tier));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
