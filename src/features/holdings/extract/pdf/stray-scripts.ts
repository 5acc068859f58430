import type { Font } from "./drawing.ts";
import { grouped, type Run } from "./layout.ts";

const LONGEST_STRAY = 12;

/** A browser may draw a page's superscripts after all its other text. Each goes back to the gap that was left for it. */
export function withStraysPlaced(runs: Run[], fonts: Map<string, Font>): Run[] {
  const inked = runs.filter(({ text }) => text.trim() !== "");
  const touching = grouped(inked, (run, group) => {
    const last = group.at(-1) ?? group[0];
    return Math.abs(run.left - last.right) < run.size && Math.abs(run.baseline - last.baseline) < run.size;
  });
  const levels = new Map<number, Run[]>();
  const guests = new Map<Run, Run[][]>();
  for (const [at, group] of touching.entries()) {
    const [first] = group;
    const isShort = group.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_STRAY;
    const near = first && isShort ? hostOf(first, levels, fonts) : undefined;
    const host = near && !isInPlace(group, near, touching[at - 1] ?? []) ? near : undefined;
    if (host) guests.set(host, [...(guests.get(host) ?? []), group]);
    for (const run of host ? [] : group) {
      const level = levels.get(Math.round(run.baseline)) ?? [];
      levels.set(Math.round(run.baseline), level);
      level.push(run);
    }
  }
  const moved = new Set([...guests.values()].flat(2));
  return runs.flatMap((run) => {
    if (moved.has(run)) return [];
    const groups = (guests.get(run) ?? []).sort((a, b) => (a[0]?.left ?? 0) - (b[0]?.left ?? 0));
    return groups.reduce(
      (placed, group) => [...placed.slice(0, -1), ...around(placed.at(-1) ?? run, group, fonts)],
      [run],
    );
  });
}

/** The lower of two stacked scripts steps back, but it is drawn in its turn, and the line may go on after it. */
function isInPlace(group: Run[], host: Run, before: Run[]): boolean {
  const isOnLine = ({ baseline }: Run): boolean => Math.abs(baseline - host.baseline) < 0.05 * host.size;
  const isNext = before.findLast(isOnLine) === host && (group[0]?.left ?? 0) > host.right - 0.15 * host.size;
  return isNext || group.some(isOnLine);
}

function hostOf(stray: Run, levels: Map<number, Run[]>, fonts: Map<string, Font>): Run | undefined {
  const near = Array.from(
    { length: 19 },
    (_, at) => levels.get(Math.round(stray.baseline) + at - 9) ?? [],
  ).flat();
  return near.find((run) => {
    const shift = Math.abs(run.baseline - stray.baseline) / run.size;
    const isScript =
      stray.size < 0.88 * run.size || (stray.size <= run.size && /^[-−]?\d+$/.test(stray.text));
    if (!isScript || shift < 0.1 || shift > 0.6 || stray.left < run.left || !/\p{L}{2}|\d$/u.test(run.text))
      return false;
    return Math.abs(stray.left - run.right) < 0.15 * run.size || gapFor(stray, run, fonts) >= 0;
  });
}

/** Which of a run's spaces the stray stands in, or -1. */
function gapFor(stray: Run, { text, left, right, size, font }: Run, fonts: Map<string, Font>): number {
  if (stray.right > right) return -1;
  const widths = text
    .split("")
    .map((unit) => (fonts.get(font)?.widths.get(unit) ?? (unit === " " ? 0.25 : 0.5)) * size);
  const scale = (right - left - (stray.right - stray.left)) / widths.reduce((sum, width) => sum + width, 0);
  let [x, best, least] = [left, -1, size];
  widths.forEach((width, at) => {
    if (text[at] === " " && Math.abs(x - stray.left) < least) [best, least] = [at, Math.abs(x - stray.left)];
    x += width * scale;
  });
  return best;
}

function around(host: Run, group: Run[], fonts: Map<string, Font>): Run[] {
  const [first = host, last = host] = [group[0], group.at(-1)];
  const at = gapFor(first, host, fonts);
  if (at < 0) return [host, ...group];
  const rest = host.text.slice(at).replace(/^ (?=[.,;:)\]])/, "");
  return [
    { ...host, text: host.text.slice(0, at), right: first.left },
    ...group,
    { ...host, text: rest, left: last.right },
  ];
}
