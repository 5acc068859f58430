import { MARKS } from "./marks.ts";
import type { QueryTerm } from "./query.ts";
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
interface Reading {
  place: Place;
  /** For each want, where the body has it. */
  offsets: number[][];
  /** What one mention counts for, at this length. */
  worth: number;
  labelled(form: string): boolean;
}

/** BM25 over a shortlist, in which a place also counts its label's words and, for less, its neighbours'. */
export function rank(index: WordsIndex, scope: Scope, wants: QueryTerm[], size: number): Ranking {
  const { lent, length } = WEIGHTS[scope];
  const listed = shortlist(index, wants, size, WEIGHTS[scope]);
  const neighbours = listed.keys.flatMap((key) => lent.map(([distance]) => key + distance));
  const keys = new Set([...listed.keys, ...neighbours.filter(listed.mayLend)]);
  const readings = new Map<number, Reading>();
  for (const place of index.at([...keys])) {
    readings.set(place.key, {
      place,
      offsets: wants.map(({ forms }) => forms.flatMap((form) => offsetsOf(form, place.body))),
      worth: 1 / (1 - length + (length * place.body.length) / listed.meanLength),
      labelled: (form) => offsetsOf(form, place.label).length > 0,
    });
  }
  const speaks = (want: QueryTerm): boolean =>
    want.kind === "word" && [...readings.values()].some(({ labelled }) => want.forms.some(labelled));
  const speakers = scope === "transcript" ? wants.filter(speaks) : [];
  const places = listed.keys.flatMap((key) => {
    const reading = readings.get(key);
    if (!reading || !isHit(reading, wants)) return [];
    const factor = scope === "transcript" ? turnFactor(reading, wants, speakers) : reading.place.weight;
    return { ...reading.place, score: factor * scoreOf(reading, scope, listed, readings) };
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
function isHit({ offsets, labelled }: Reading, wants: QueryTerm[]): boolean {
  return wants.some(({ kind, forms }, i) => kind !== "time" && (offsets[i]?.length || forms.some(labelled)));
}

function scoreOf(own: Reading, scope: Scope, { wants }: Shortlist, readings: Map<number, Reading>): number {
  const weights = WEIGHTS[scope];
  const lenders = weights.lent.map(([distance, share]) => {
    const reading = readings.get(own.place.key + distance);
    const isQuestion = distance === -1 && reading?.labelled(MARKS.asks);
    return { reading, share: share + (isQuestion ? IN_QUESTION : 0) };
  });
  let score = 0;
  for (const [i, want] of wants.entries()) {
    const { kind, rarity } = want;
    const inLabel = want.forms.some(own.labelled);
    if (kind === "period" && inLabel) score += IN_PERIOD * rarity;
    if (kind === "period" || kind === "time") continue;

    let mentions = mentionsOf(own, i) + (inLabel ? weights.label : 0);
    if (kind === "word") {
      let lent = 0;
      for (const { reading, share } of lenders) lent = Math.max(lent, share * mentionsOf(reading, i));
      mentions += lent;
      if (weights.nearby > 0) mentions += weights.nearby * holdersNearby(want, own.place.key);
    }
    score += (rarity ** weights.rarityPower * mentions * (SATURATION + 1)) / (mentions + SATURATION);
    if (inLabel && scope === "store") score += IN_TITLE * rarity;
    if (areClose(own.offsets[i - 1], own.offsets[i]))
      score += weights.proximity * Math.min(rarity, wants[i - 1]?.rarity ?? 0);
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

/** `speakers` are the wants that name someone who speaks, in the query's order. */
function turnFactor({ labelled, place }: Reading, wants: QueryTerm[], speakers: QueryTerm[]): number {
  let factor = place.key % KEYS_PER_CONVERSATION === 1 ? FACTORS.opensConversation : 1;
  const named = speakers.findIndex(({ forms }) => forms.some(labelled));
  if (named >= 0) factor *= FACTORS.namedSpeaker * (labelled(MARKS.onSelf) ? FACTORS.namedSpeakerOnSelf : 1);
  if (named === 0) factor *= FACTORS.firstNamedSpeaker;
  if (labelled(MARKS.mostlyAsks)) factor *= FACTORS.mostlyAsks;
  if (labelled(MARKS.names)) factor *= FACTORS.names;
  if (labelled(MARKS.tellsTime))
    factor *=
      FACTORS.tellsTime * (wants.some(({ kind }) => kind === "time") ? FACTORS.tellsTimeWhenAsked : 1);
  return factor;
}

function mentionsOf(reading: Reading | undefined, want: number): number {
  return reading ? reading.worth * (reading.offsets[want]?.length ?? 0) : 0;
}

/** Beyond the neighbours that lend, and two at most. */
function holdersNearby({ strengths }: WeightedTerm, key: number): number {
  let holders = 0;
  for (let distance = 3; distance <= NEARBY && holders < 2; distance++)
    holders += Number(strengths.has(key - distance)) + Number(strengths.has(key + distance));
  return Math.min(holders, 2);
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
