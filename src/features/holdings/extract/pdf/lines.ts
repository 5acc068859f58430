import { withDropCapitals } from "./drop-capitals.ts";
import { CJK, legible, unspaced, withAccent, withInlineAccents } from "./glyphs.ts";
import { commonest, grouped, type Line, lengthOf, type Run } from "./layout.ts";
import { withoutLineNumbers } from "./line-numbers.ts";
import { backwardShare, inReadingOrder, RIGHT_TO_LEFT, withBracketsFacing } from "./right-to-left.ts";
import { withScripts, withSlashedFractions } from "./scripts.ts";

/** Gaps, as multiples of the type size. */
const WORD_GAP = 0.14;
const CELL_GAP = 0.55;
const GUTTER_GAP = 0.85;
const WIDE_GAP = 1.5;
const COLUMN_WIDTH = 9;
const CJK_SPACE = new RegExp(`(?<=[${CJK}]) (?=[${CJK}])`, "gu");

/** Gathers the pieces of text that a page draws into lines, none of which crosses from one column to the next. */
export function linesOf(drawn: Run[]): Line[] {
  const runs = withoutLineNumbers(drawn.map((run) => ({ ...run, text: legible(run.text) })));
  const rows = rowsOf(withDropCapitals(runs));
  const isBackward = backwardShare(runs.map(({ text }) => text).join("")) > 0.5;
  const edges = columnEdges(rows);
  const atEdge = (run: Run): boolean =>
    edges.some((edge) => run.left > edge - 2 && run.left < edge + 3 * run.size);
  return rows
    .flatMap((row) => cut(row, (previous, run) => isApart(previous, run) && atEdge(run) && !atEdge(previous)))
    .map((row, at, all) => withPieces(inReadingOrder(row, isBackward, all[at - 1])))
    .filter(({ text }) => text !== "");
}

function rowsOf(runs: Run[]): Run[][] {
  const rows: Run[][] = [];
  let anchor: Run | undefined;
  for (const run of runs) {
    const row = rows.at(-1);
    const last = row?.at(-1);
    if (run.text.trim() === "") {
      if (last && run.text !== "" && !last.text.endsWith(" ")) last.text += " ";
      continue;
    }
    if (row && last && anchor && continues(anchor, last, run, row)) {
      // Some programs make bold type by drawing the same words twice.
      const isOverprint =
        last.text.trim() === run.text.trim() && Math.abs(last.left - run.left) < 0.1 * run.size;
      if (!isOverprint) row.push(run);
      if (run.size >= anchor.size && run.text.length > 1) anchor = run;
    } else {
      rows.push([run]);
      anchor = run;
    }
  }
  return rows;
}

function continues(anchor: Run, last: Run, run: Run, row: Run[]): boolean {
  const [small, large] = [Math.min(anchor.size, run.size), Math.max(anchor.size, run.size)];
  const isNear = run.left - last.right < WIDE_GAP * small;
  if (Math.abs(run.baseline - anchor.baseline) > (isNear ? 0.85 * Math.min(large, 1.3 * small) : 0.3 * small))
    return false;
  if (run.left >= last.right - 1.5 * large || Math.abs(run.left - last.left) < 0.1 * small) return true;
  // A subscript is drawn after the superscript that stands over it.
  if (run.size < 0.88 * anchor.size && last.size < 0.88 * anchor.size && run.left > anchor.right - 1)
    return true;
  const isBackward = [run, ...row].some(({ text }) => RIGHT_TO_LEFT.test(text));
  return isBackward && row.some(({ left }) => left - run.right < WIDE_GAP * small);
}

function withPieces(runs: Run[]): Line {
  // A figure that touches the next cell is taken to end just short of it.
  const clipped = runs.map((run, at) => {
    const next = runs[at + 1];
    return next?.opensCell ? { ...run, right: Math.min(run.right, next.left - WORD_GAP * run.size) } : run;
  });
  const parts = cut(
    clipped,
    (last, run) => run.opensCell || run.left - last.right > CELL_GAP * Math.max(last.size, run.size),
  );
  return parts.length > 1 ? { ...lineOf(runs), pieces: parts.map(lineOf) } : lineOf(runs);
}

function isApart(previous: Run, run: Run): boolean {
  return run.left - previous.right > GUTTER_GAP * Math.min(run.size, previous.size);
}

function cut(row: Run[], isBreak: (previous: Run, run: Run) => boolean): Run[][] {
  return grouped(row, (run, part) => !isBreak(part.at(-1) ?? run, run));
}

/** Where a column begins: several long stretches of text start there, beside others on their left. */
function columnEdges(rows: Run[][]): number[] {
  const isLong = (part: Run[]): boolean =>
    (part.at(-1)?.right ?? 0) - (part[0]?.left ?? 0) > COLUMN_WIDTH * (part[0]?.size ?? 0);
  const starts = rows
    .map((row) => cut(row, isApart))
    .flatMap((parts) => {
      const isProse = parts.length <= 3 && parts.every(isLong);
      return parts.map((part, at) => ({ left: part[0]?.left ?? 0, isProse, isBeside: at > 0 }));
    });
  const edges = starts
    .filter(({ isProse, isBeside }) => isProse && isBeside)
    .map(({ left }) => Math.round(left));
  // The cells of a table line up too, but its rows have more parts, and shorter ones.
  return [...new Set(edges)].filter((edge) => {
    const aligned = starts.filter(({ left }) => Math.abs(left - edge) < 1.5);
    return aligned.filter(({ isProse }) => isProse).length >= Math.max(3, aligned.length / 2);
  });
}

/** That of most of the ink, unless most of it is in scripts, as it may be in a formula. */
function sizeOf(runs: Run[]): number {
  const area = (run: Run): number => run.text.trim().length * run.size ** 2;
  const size = commonest(runs, (run) => run.size, area) ?? 0;
  const larger = runs.filter((run) => size < 0.88 * run.size && size > 0.6 * run.size);
  const base = larger.find(({ text }) => /[\p{L}\d]/u.test(text));
  if (!base) return size;
  const shift = (run: Run): number => (base.baseline - run.baseline) / base.size;
  const small = runs.filter((run) => run.size === size);
  const areScripts = small.every((run) => Math.abs(shift(run)) > 0.1 && run.left >= base.right - 1);
  const isRaised = small.some((run) => shift(run) > 0.25);
  return areScripts && isRaised ? base.size : size;
}

function lineOf(runs: Run[]): Line {
  const size = sizeOf(runs);
  const full = runs.filter((run) => run.size >= 0.85 * size);
  const baseline = commonest(full, (run) => run.baseline, lengthOf) ?? 0;
  let text = "";
  withScripts(runs, size, baseline).forEach((run, at, pieces) => {
    const previous = pieces[at - 1];
    const accented = previous && withAccent(text, previous, run);
    const trailing = run.text.endsWith(" ") ? " " : "";
    const word = unspaced(run.text.trimEnd()) + trailing;
    text = accented || text + (previous ? spaceBetween(previous, run, size) : "") + word;
  });
  return {
    text: withInlineAccents(
      withBracketsFacing(withSlashedFractions(text))
        .replace(/(?<=[a-z])(?=\p{sc=Arabic})/gu, " ")
        .replace(/\u0338 ?(\S)/g, "$1\u0338")
        .replace(/L\^\{A\} ?T/g, "LaT")
        .replace(/ {2,}/g, " ")
        .replace(/ ?\t ?/g, "\t")
        .replace(CJK_SPACE, "")
        .trim(),
    ),
    left: runs.reduce((least, run) => Math.min(least, run.left), Number.POSITIVE_INFINITY),
    right: runs.reduce((most, run) => Math.max(most, run.right), Number.NEGATIVE_INFINITY),
    baseline,
    size,
    font: commonest(full, (run) => run.font, lengthOf) ?? "",
    fonts: [...new Set(full.filter((run) => /\p{L}/u.test(run.text)).map((run) => run.font))],
  };
}

function spaceBetween(previous: Run, run: Run, size: number): string {
  const gap = Math.max(run.left - previous.right, previous.left - run.right) / size;
  return gap > WIDE_GAP || run.opensCell ? "\t" : gap > WORD_GAP ? " " : "";
}
