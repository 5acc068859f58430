import { commonest, grouped, type Run } from "./layout.ts";

const PROSE_CHARS = 25;
/** Points between the numbers and the text that they count. */
const REACH = 75;

/** A manuscript numbers its lines in a margin or between its columns: an even count, clear of the text. */
export function withoutLineNumbers(runs: Run[]): Run[] {
  const inked = runs.filter(({ text }) => text.trim() !== "");
  const prose = inked.filter(({ text }) => text.trim().length >= PROSE_CHARS);
  if (prose.length < 2) return runs;
  const figures = inked.filter(({ text }) => /^\d{1,5}$/.test(text.trim())).sort((a, b) => a.left - b.left);
  const strips = grouped(figures, (run, strip) => run.left < (strip.at(-1) ?? run).right + 1);
  const dropped = new Set(
    strips
      .map(counting)
      .filter((strip) => countsLines(strip, inked, prose))
      .flat(),
  );
  return runs.filter((run) => !dropped.has(run));
}

/** The numbers that rise evenly down the page. A page number in the same strip is not among them. */
function counting(strip: Run[]): Run[] {
  const down = strip.toSorted((a, b) => a.baseline - b.baseline);
  const step =
    commonest(
      down.slice(1).map((run, at) => stepOf(down[at], run)),
      Number,
    ) ?? 0;
  if (![1, 2, 3, 4, 5, 10].includes(step)) return [];
  const even = down.filter(
    (run, at) => stepOf(down[at - 1], run) === step || stepOf(run, down[at + 1]) === step,
  );
  return even.length >= 0.7 * down.length ? even : [];
}

function stepOf(a: Run | undefined, b: Run | undefined): number {
  return Number(b?.text) - Number(a?.text);
}

function countsLines(numbers: Run[], inked: Run[], prose: Run[]): boolean {
  const [first, last] = [numbers[0], numbers.at(-1)];
  if (!first || !last) return false;
  const left = Math.min(...numbers.map((run) => run.left));
  const right = Math.max(...numbers.map((run) => run.right));
  const isLevel = ({ baseline }: Run): boolean =>
    baseline > first.baseline - 3 && baseline < last.baseline + 3;
  // A running head may reach over the margin. Text that does so shows the numbers to be a list's or a table's.
  const crossing = prose.filter((run) => run.left < right + 2 && run.right > left - 2);
  if (crossing.length > (numbers.length < 10 ? 0 : 3) || crossing.some(isLevel)) return false;
  const level = inked.filter(isLevel);
  const sides = [
    level.filter((run) => run.left > right && run.left < right + REACH),
    level.filter((run) => run.right < left && run.right > left - REACH),
  ];
  return sides.some((beside) => areCounted(beside, numbers));
}

function areCounted(beside: Run[], numbers: Run[]): boolean {
  const rows = grouped(
    beside.toSorted((a, b) => a.baseline - b.baseline),
    (run, [first]) => run.baseline - first.baseline < 0.7 * run.size,
  );
  const lines = rows.flatMap((row) => row.find(({ text }) => text.trim().length >= PROSE_CHARS) ?? []);
  if (lines.length < Math.max(2, 0.4 * rows.length)) return false;
  const step = stepOf(numbers[0], numbers[1]);
  const isAt = (number: Run, run: Run): boolean => Math.abs(number.baseline - run.baseline) < 0.4 * run.size;
  const aligned = numbers.filter((number) => beside.some((run) => isAt(number, run))).length;
  const pitches = numbers.slice(1).map((run, at) => run.baseline - (numbers[at]?.baseline ?? 0));
  if (step > 1) return aligned >= 0.6 * numbers.length && rows.length >= 0.7 * step * pitches.length;
  // The items of a list, and the rows of a table, each begin afresh.
  if (lines.filter(({ text }) => /^ ?[\p{Ll}\p{Lo}]/u.test(text)).length < 0.15 * lines.length) return false;
  const isRuler = numbers.length >= 25 && Math.max(...pitches) - Math.min(...pitches) < 1;
  // An entry of a bibliography has one number and several lines.
  const skips = pitches.filter((pitch, at) => {
    const from = numbers[at]?.baseline ?? 0;
    return lines.some(
      ({ baseline, size }) => baseline > from + size / 2 && baseline < from + pitch - size / 2,
    );
  });
  return isRuler || skips.length <= 0.2 * pitches.length;
}
