import type { LibraryView } from "../../../kernel/library/view.ts";
import { sittingStands } from "../engine/standing.ts";
import type { AffinityRules } from "./cast.ts";
import { type Drift, RoundtableTables } from "./record.ts";

export type Shift = Pick<Drift, "between" | "drift">;

/** Affinities are summed and compared as whole numbers, so that years of drift gather no rounding error. */
export function hundredths(fraction: number): number {
  return Math.sign(fraction) * Math.round(Math.abs(fraction) * 100) || 0;
}

export function pairKey(between: string[]): string {
  return between.toSorted().join(" ");
}

export function pairsOf(personas: string[]): [string, string][] {
  return personas.flatMap((one, place) =>
    personas.slice(place + 1).map((other): [string, string] => [one, other]),
  );
}

/** Oldest first, without those of a sitting that she has withheld. */
export function driftsInUse(view: LibraryView): Drift[] {
  const { drifts } = view.state.of(RoundtableTables);
  return drifts.all().filter(({ sitting }) => sittingStands(view, sitting));
}

/** In whole hundredths, after these drifts, oldest first. Drift beyond a bound is lost, and not stored up. */
export function affinityOf(rules: AffinityRules, shifts: Shift[], one: string, other: string): number {
  const isTheirs = ({ between }: { between: string[] }): boolean =>
    pairKey(between) === pairKey([one, other]);
  const [least, most] = [hundredths(rules.least), hundredths(rules.most)];
  const start = hundredths((rules.set.findLast(isTheirs) ?? rules).start);
  return shifts.filter(isTheirs).reduce((so, { drift }) => clamp(so + drift, least, most), start);
}

/** One drift at most for each pair of those who spoke, however often or largely the distiller suggests one. */
export function clampedDrifts(
  rules: AffinityRules,
  speakers: string[],
  suggestions: { one: string; other: string; drift: number }[],
): Shift[] {
  const sums = new Map<string, number>();
  for (const { one, other, drift } of suggestions) {
    if (one === other || !speakers.includes(one) || !speakers.includes(other)) continue;
    const key = pairKey([one, other]);
    sums.set(key, (sums.get(key) ?? 0) + clamp(drift, -1, 1));
  }
  const most = hundredths(rules["most-drift"]);
  return [...sums]
    .map(([key, sum]) => ({ between: key.split(" "), drift: clamp(hundredths(sum), -most, most) }))
    .filter(({ drift }) => drift !== 0);
}

/** `luck` runs from 0 up to 1. */
export function toneOf({ bands }: AffinityRules, affinity: number, luck: number): string {
  const band = bands.find(({ under }) => under === undefined || affinity < hundredths(under));
  if (!band) throw new Error("The last band of affinity must have no upper bound.");
  return band.sometimes && luck < band.sometimes.chance ? band.sometimes.tone : band.tone;
}

function clamp(number: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, number));
}
