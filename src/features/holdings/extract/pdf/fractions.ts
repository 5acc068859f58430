import { type Drawing, type Rule, rulesBetween } from "./drawing.ts";
import type { Run } from "./layout.ts";
import { withScripts } from "./scripts.ts";

const MOST_RUNS = 40;

/** Sets each stacked fraction on the line, as 1/2. It is drawn top first, and its bar is as wide as its wider half. */
export function withFractions(runs: Run[], drawing: Drawing): Run[] {
  if (drawing.rules.size === 0) return runs;
  const result: Run[] = [];
  for (let at = 0; at < runs.length; at++) {
    const run = runs[at];
    if (!run) continue;
    const bars = isInked(run)
      ? rulesBetween(drawing, run.baseline + 0.16 * run.size, run.baseline + 0.8 * run.size)
      : [];
    const [found] = bars
      .filter((bar) => isWithin(run, bar))
      .flatMap((bar) => fractionAt(runs.slice(at, at + MOST_RUNS), bar) ?? []);
    if (!found) {
      result.push(run);
      continue;
    }
    const { bar, over, under, length } = found;
    const before = result.findLast(isInked);
    const beside = [before, runs.slice(at + length, at + length + 3).find(isInked)].find(
      (other) => other && Math.abs(other.baseline - 0.27 * other.size - bar.y) < 0.2 * other.size,
    );
    const size = beside?.size ?? run.size;
    // The whole number of 2¼ must not run into the fraction.
    const space = /\d$/.test(before?.text ?? "") ? " " : "";
    const text = `${space}${termOf(over)}/${termOf(under)}`;
    const baseline = beside?.baseline ?? bar.y + 0.25 * size;
    result.push({ text, left: bar.left, right: bar.right, baseline, size, font: beside?.font ?? run.font });
    at += length - 1;
  }
  return result;
}

function fractionAt(runs: Run[], bar: Rule): { bar: Rule; over: Run[]; under: Run[]; length: number } | null {
  const size = runs[0]?.size ?? 0;
  const endOf = (from: number, top: number, bottom: number): number => {
    const belongs = (run: Run): boolean => isWithin(run, bar) && run.baseline > top && run.baseline < bottom;
    const end = runs.findIndex((run, at) => at >= from && isInked(run) && !belongs(run));
    return runs.slice(0, end < 0 ? undefined : end).findLastIndex(isInked) + 1;
  };
  const middle = endOf(0, bar.y - 1.4 * size, bar.y);
  const length = endOf(middle, bar.y, bar.y + 1.5 * size);
  const [over, under] = [runs.slice(0, middle).filter(isInked), runs.slice(middle, length).filter(isInked)];
  if (over.length === 0 || under.length === 0) return null;
  const insets = [over, under].map((half): [number, number] => [
    Math.min(...half.map(({ left }) => left)) - bar.left,
    bar.right - Math.max(...half.map(({ right }) => right)),
  ]);
  const isCentred = insets.every(([left, right]) => Math.abs(left - right) < 0.4 * size);
  return isCentred && insets.some(([left]) => left < 0.3 * size) ? { bar, over, under, length } : null;
}

export function isInked({ text }: Run): boolean {
  return text.trim() !== "";
}

function isWithin(run: Run, bar: Rule): boolean {
  return run.left > bar.left - 1 && run.right < bar.right + 1;
}

function termOf(runs: Run[]): string {
  const text = lineText(runs);
  return /^(?:√?[\d.,]+|√?\p{L}+)[\p{No}\p{Lm}]*$/u.test(text) ? text : `(${text})`;
}

/** Part of a formula, with its scripts and spaces. */
export function lineText(runs: Run[]): string {
  const largest = runs.reduce((most, run) => (run.size > most.size ? run : most));
  return withScripts(runs, largest.size, largest.baseline)
    .map(
      (run, at, all) => (run.left - (all[at - 1]?.right ?? run.left) > 0.14 * run.size ? " " : "") + run.text,
    )
    .join("")
    .trim();
}
