import { MARKS } from "./marks.ts";
import type { QueryTerm } from "./query.ts";
import type { SectionWeights } from "./section-weights.ts";
import { type Shortlist, shortlist, type WeightedTerm } from "./shortlist.ts";
import { FACTORS, IN_PERIOD, IN_QUESTION, IN_TITLE, NEARBY, SATURATION, WEIGHTS } from "./weights.ts";
import { KEYS_PER_CONVERSATION, type Place, type Scope, type WordsIndex } from "./words-index.ts";

const CLOSE_CHARACTERS = 30;

export interface Ranking {
  /** Best first. */
  places: (Place & { score: number })[];
  /** Whether a longer shortlist would have had more. */
  cut: boolean;
}

/** A place, as one query sees it. */
interface Match {
  place: Place;
  /** For each term, where the body has it. */
  offsets: number[][];
  /** What one mention counts for, at this length. */
  worth: number;
  labelled(form: string): boolean;
}

/** BM25 over a shortlist, in which a place also counts its label's words and, for less, its neighbours'. */
export function rank(
  index: WordsIndex,
  scope: Scope,
  terms: QueryTerm[],
  size: number,
  weightOf: SectionWeights,
): Ranking {
  const { neighbours, length } = WEIGHTS[scope];
  const listed = shortlist(index, terms, size, WEIGHTS[scope]);
  const around = listed.keys.flatMap((key) => neighbours.map(([distance]) => key + distance));
  const keys = new Set([...listed.keys, ...around.filter(listed.hasWord)]);
  const matches = new Map<number, Match>();
  for (const place of index.at([...keys])) {
    matches.set(place.key, {
      place,
      offsets: terms.map(({ forms }) => forms.flatMap((form) => offsetsOf(form, place.body))),
      worth: 1 / (1 - length + (length * place.body.length) / listed.meanLength),
      labelled: (form) => offsetsOf(form, place.label).length > 0,
    });
  }
  const speaks = (term: QueryTerm): boolean =>
    term.kind === "word" && [...matches.values()].some(({ labelled }) => term.forms.some(labelled));
  const speakers = scope === "transcript" ? terms.filter(speaks) : [];
  const places = listed.keys.flatMap((key) => {
    const match = matches.get(key);
    if (!match || !isHit(match, terms)) return [];
    const factor = scope === "transcript" ? turnFactor(match, terms, speakers) : weightOf(match.place);
    return { ...match.place, score: factor * scoreOf(match, scope, listed, matches) };
  });
  if (scope === "transcript") favourConversations(places);
  const seen = new Set<string>();
  for (const place of places.sort(bestFirst)) {
    if (seen.has(place.id)) place.score *= FACTORS.furtherPassage;
    seen.add(place.id);
  }
  return { places: places.sort(bestFirst), cut: listed.cut };
}

/** Neighbours can raise a hit, and never make one. */
function isHit({ offsets, labelled }: Match, terms: QueryTerm[]): boolean {
  return terms.some(({ kind, forms }, i) => kind !== "time" && (offsets[i]?.length || forms.some(labelled)));
}

function scoreOf(own: Match, scope: Scope, { terms }: Shortlist, matches: Map<number, Match>): number {
  const weights = WEIGHTS[scope];
  const neighbours = weights.neighbours.map(([distance, share]) => {
    const match = matches.get(own.place.key + distance);
    const isQuestion = distance === -1 && match?.labelled(MARKS.asks);
    return { match, share: share + (isQuestion ? IN_QUESTION : 0) };
  });
  let score = 0;
  for (const [i, term] of terms.entries()) {
    const { kind, rarity } = term;
    const inLabel = term.forms.some(own.labelled);
    if (kind === "period" && inLabel) score += IN_PERIOD * rarity;
    if (kind === "period" || kind === "time") continue;

    let mentions = mentionsOf(own, i) + (inLabel ? weights.label : 0);
    if (kind === "word") {
      let fromNeighbour = 0;
      for (const { match, share } of neighbours)
        fromNeighbour = Math.max(fromNeighbour, share * mentionsOf(match, i));
      mentions += fromNeighbour;
      if (weights.nearby > 0) mentions += weights.nearby * placesNearby(term, own.place.key);
    }
    score += (rarity ** weights.rarityPower * mentions * (SATURATION + 1)) / (mentions + SATURATION);
    if (inLabel && scope === "store") score += IN_TITLE * rarity;
    if (areClose(own.offsets[i - 1], own.offsets[i]))
      score += weights.proximity * Math.min(rarity, terms[i - 1]?.rarity ?? 0);
  }
  return score;
}

/** What is sought tends to lie in the same conversation as the best match, even when it is worded differently. */
function favourConversations(places: Ranking["places"]): void {
  const best = new Map<number, number>();
  const top = places.sort(bestFirst)[0]?.score || 1;
  for (const place of places) {
    const conversation = Math.floor(place.key / KEYS_PER_CONVERSATION);
    const share = best.get(conversation) ?? place.score / top;
    best.set(conversation, share);
    place.score *= FACTORS.bestConversation ** (share - 1);
  }
}

/** `speakers` are the terms that name someone who speaks, in the query's order. */
function turnFactor({ labelled, place }: Match, terms: QueryTerm[], speakers: QueryTerm[]): number {
  let factor = place.key % KEYS_PER_CONVERSATION === 1 ? FACTORS.opensConversation : 1;
  const named = speakers.findIndex(({ forms }) => forms.some(labelled));
  if (named >= 0) factor *= FACTORS.namedSpeaker * (labelled(MARKS.onSelf) ? FACTORS.namedSpeakerOnSelf : 1);
  if (named === 0) factor *= FACTORS.firstNamedSpeaker;
  if (labelled(MARKS.mostlyAsks)) factor *= FACTORS.mostlyAsks;
  if (labelled(MARKS.names)) factor *= FACTORS.names;
  if (labelled(MARKS.tellsTime))
    factor *=
      FACTORS.tellsTime * (terms.some(({ kind }) => kind === "time") ? FACTORS.tellsTimeWhenAsked : 1);
  return factor;
}

function mentionsOf(match: Match | undefined, term: number): number {
  return match ? match.worth * (match.offsets[term]?.length ?? 0) : 0;
}

/** How many places have the term within `NEARBY`, leaving out the closest neighbours. It counts two at most. */
function placesNearby({ strengths }: WeightedTerm, key: number): number {
  let found = 0;
  for (let distance = 3; distance <= NEARBY && found < 2; distance++)
    found += Number(strengths.has(key - distance)) + Number(strengths.has(key + distance));
  return Math.min(found, 2);
}

function areClose(first: number[] = [], second: number[] = []): boolean {
  return first.some((a) => second.some((b) => a !== b && Math.abs(a - b) <= CLOSE_CHARACTERS));
}

function offsetsOf(form: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
    if ((text[at - 1] ?? " ") === " " && (text[at + form.length] ?? " ") === " ") offsets.push(at);
  return offsets;
}

function bestFirst(a: { score: number; key: number }, b: { score: number; key: number }): number {
  return b.score - a.score || a.key - b.key;
}
