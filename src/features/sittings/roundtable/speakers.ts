import type { Format, Protocol, Weights } from "./cast.ts";
import { awaited, type Standing } from "./protocol.ts";
import type { Side } from "./sides.ts";

/** The cast's settings could bring a weight to zero, and everyone seated must keep a chance to speak. */
const LEAST_WEIGHT = 0.01;

export interface Seating {
  /** The chair is first. */
  seated: string[];
  sides?: Map<string, Side>;
  protocol: Protocol;
  weights: Weights;
  /** In whole hundredths. */
  affinity(one: string, other: string): number;
}

/** The chair, those whom the format needs, and others by lot up to a size that is itself drawn. */
export function drawSeats(personas: string[], format: Format, random: () => number): string[] {
  const seated = [...new Set([format.chair, ...format.needs])];
  const least = Math.max(format.seats[0], seated.length);
  const size = least + Math.floor(random() * (format.seats[1] - least + 1));
  const others = personas.filter((id) => !seated.includes(id));
  while (seated.length < size && others.length > 0)
    seated.push(...others.splice(Math.floor(random() * others.length), 1));
  return seated;
}

/** `luck` runs from 0 up to 1, and a half is no jitter. */
export function weightOf(
  { weights, affinity }: Seating,
  speakers: string[],
  id: string,
  luck: number,
): number {
  const last = speakers.at(-1);
  const warmth = last ? affinity(id, last) / 100 : 0;
  const share = speakers.filter((speaker) => speaker === id).length / (speakers.length || 1);
  const jitter = weights.jitter * (2 * luck - 1);
  return Math.max(LEAST_WEIGHT, weights.base + weights.affinity * warmth - weights.share * share + jitter);
}

/** The chair opens, the protocol may call on someone, and otherwise the lot decides. Null when nobody can speak. */
export function nextSpeaker(seating: Seating, standing: Standing, random: () => number): string | null {
  const { speakers, absent, turns } = standing;
  if (turns === 0) return seating.seated[0] ?? null;
  const maySpeak = (id: string): boolean => id !== speakers.at(-1) && !absent.includes(id);
  const called = awaited(seating.protocol, standing).find(maySpeak);
  if (called) return called;

  const { seated, sides } = seating;
  const free = seated.filter(maySpeak);
  // One side answers the other, for as long as it has anyone left to speak.
  const lastSide = speakers.flatMap((id) => sides?.get(id) ?? []).at(-1);
  const opposite = free.filter((id) => sides?.get(id) !== lastSide);
  const lots = (opposite.length > 0 ? opposite : free).map((id) => ({
    id,
    weight: weightOf(seating, speakers, id, random()),
  }));
  let left = random() * lots.reduce((sum, { weight }) => sum + weight, 0);
  for (const { id, weight } of lots) {
    left -= weight;
    if (left < 0) return id;
  }
  return lots.at(-1)?.id ?? null;
}
