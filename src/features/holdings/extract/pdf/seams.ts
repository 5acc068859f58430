import type { Font, Glyph } from "./drawing.ts";
import { grouped, type Run } from "./layout.ts";

/** As multiples of the type size. */
const SPACE = 0.2;
const CELL_GAP = 0.55;
const LEAST_STEP = 0.01;
/** In points. */
const SLACK = 0.25;

/** A place within a string of figures where the pen was moved. */
interface Step {
  before: string;
  after: string;
  /** The glyphs that begin the string, and the part after the step. */
  first: Glyph;
  glyph: Glyph;
  gap: number;
}

/**
 * The glyphs that begin a cell which the figure before them touches, so that 0.993 and 5.4 look like 0.9935.4.
 * The pen is moved there, as it also is to kern a pair, so the rest of the table must show that a column begins.
 */
export function seamsOf(runs: Run[], fonts: Map<string, Font>): Set<Glyph> {
  const steps = [...fonts.values()].flatMap(({ glyphs }) => stringsOf(glyphs).flatMap(stepIn));
  const inked = steps.length > 0 ? runs.filter(({ text }) => text.trim() !== "") : [];
  const startingAt = ({ left, baseline, size }: Glyph): Run[] =>
    inked.filter(
      (run) => Math.abs(run.left - left) < SLACK && Math.abs(run.baseline - baseline) > 0.8 * size,
    );
  const seams = steps.filter(({ before, after, first, glyph, gap }) => {
    const hasTwoPoints = /^[^.]*\d\.\d+$/.test(before) && /^\D?\d+\.\d[^.]*$/.test(after);
    if (hasTwoPoints && gap > 0.04) return true;
    const hasRoom = startingAt(first).some(({ right }) => right < glyph.left - SPACE * glyph.size);
    return hasRoom && startingAt(glyph).length > 0 && isSetApart(first, inked);
  });
  const isInLine = (a: Step, b: Step): boolean =>
    Math.abs(a.glyph.left - b.glyph.left) < SLACK && Math.abs(a.first.left - b.first.left) < SLACK;
  return new Set(
    steps.filter((step) => seams.some((seam) => isInLine(step, seam))).map(({ glyph }) => glyph),
  );
}

/** A cell has another to its left, across a gap. A figure in a sentence, or at the start of its line, has not. */
function isSetApart({ left, baseline, size }: Glyph, runs: Run[]): boolean {
  const at = runs.findIndex(
    (run) => Math.abs(run.left - left) < SLACK && Math.abs(run.baseline - baseline) < 1,
  );
  const before = runs[at - 1];
  return Boolean(before && before.right < left - CELL_GAP * size && before.baseline > baseline - size);
}

function gapBetween(a: Glyph, b: Glyph): number {
  return (b.left - a.right) / b.size;
}

/** What is printed with no space in it. */
function stringsOf(glyphs: Glyph[]): Glyph[][] {
  return grouped([...new Set(glyphs)], (glyph, string) => {
    const last = string.at(-1) ?? glyph;
    const isLevel = Math.abs(glyph.baseline - last.baseline) < SLACK && glyph.size === last.size;
    return isLevel && gapBetween(last, glyph) < SPACE && gapBetween(last, glyph) > -1;
  });
}

/** Some programs move the pen a little at every glyph. A step stands out from those. */
function stepIn(string: Glyph[]): Step[] {
  const textIn = (some: Glyph[]): string => some.map(({ text }) => text).join("");
  const [first] = string;
  if (!first || string.length > 40 || !/^[^\p{L}]*\d[^\p{L}]*\d[^\p{L}]*$/u.test(textIn(string))) return [];
  const gaps = string.map((glyph, at) => (at === 0 ? 0 : gapBetween(string[at - 1] ?? glyph, glyph)));
  const usual =
    gaps
      .slice(1)
      .map(Math.abs)
      .sort((a, b) => a - b)[Math.floor((gaps.length - 2) / 2)] ?? 0;
  return string.flatMap((glyph, at) => {
    const [before, after, gap] = [textIn(string.slice(0, at)), textIn(string.slice(at)), gaps[at] ?? 0];
    const isBetweenFigures = /\d[)\]%*]*$/.test(before) && /^[-−+<>]?\d/.test(after);
    const isStep = Math.abs(gap) > Math.max(LEAST_STEP, 4 * usual);
    return isBetweenFigures && isStep ? [{ before, after, first, glyph, gap }] : [];
  });
}
