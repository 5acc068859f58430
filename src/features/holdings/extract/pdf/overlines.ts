import { type Drawing, type Rule, rulesBetween } from "./drawing.ts";
import { isInked } from "./fractions.ts";
import type { Run } from "./layout.ts";
import { charactersOf } from "./struck.ts";

/** As multiples of the type size. */
const LONGEST = 4;
const SLACK = 0.2;

/** Keeps the line over a mean, a segment or a recurring figure. It begins and ends with its letters, as a table's does not. */
export function withOverlines(runs: Run[], drawing: Drawing): Run[] {
  const crossed = new Map<Rule, Run[]>();
  for (const run of drawing.rules.size > 0 ? runs.filter(isInked) : []) {
    const { baseline, size } = run;
    for (const rule of rulesBetween(drawing, baseline - 0.92 * size, baseline - 0.5 * size)) {
      const isOver = Math.min(rule.right, run.right) - Math.max(rule.left, run.left) > SLACK * size;
      if (isOver && rule.right - rule.left < LONGEST * size)
        crossed.set(rule, [...(crossed.get(rule) ?? []), run]);
    }
  }
  const lined = new Map<Run, Map<number, string>>();
  for (const [rule, under] of crossed) {
    const covered = under
      .flatMap((run) =>
        charactersOf(run, drawing.fonts.get(run.font)).map((one, at) => ({ ...one, run, at })),
      )
      .filter(({ character, middle }) => character !== " " && middle > rule.left && middle < rule.right);
    const [first, last] = [covered[0], covered.at(-1)];
    if (!first || !last || !covered.every(({ character }) => /[\p{L}\d′]/u.test(character))) continue;
    const overhangs = [first.middle - first.width / 2 - rule.left, rule.right - last.middle - last.width / 2];
    const fits = overhangs.every((overhang) => Math.abs(overhang) < SLACK * first.run.size);
    if (!fits || isBarOfMore(rule, first.run, runs)) continue;
    const mark = covered.length > 1 ? "\u0305" : "\u0304";
    for (const { run, at } of covered) lined.set(run, (lined.get(run) ?? new Map()).set(at, mark));
  }
  return runs.map((run) => {
    const marks = lined.get(run);
    return marks
      ? { ...run, text: [...run.text].map((one, at) => one + (marks.get(at) ?? "")).join("") }
      : run;
  });
}

/** The bar of a root or a fraction, or an underline, belongs to what is drawn just before. */
function isBarOfMore(rule: Rule, first: Run, runs: Run[]): boolean {
  const at = runs.indexOf(first);
  const before = runs.slice(Math.max(0, at - 3), at).findLast(isInked);
  if (first.text.includes("√") || before?.text.trimEnd().endsWith("√")) return true;
  return Boolean(
    before && before.baseline < rule.y && before.right > rule.left && before.right < rule.right + 1,
  );
}
