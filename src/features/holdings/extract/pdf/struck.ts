import { type Drawing, type Font, type Rule, rulesBetween } from "./drawing.ts";
import { grouped, type Run } from "./layout.ts";

/** Puts struck-out words between `~~`. A stroke begins and ends with its words, as a line of a chart or table does not. */
export function withStrikes(runs: Run[], drawing: Drawing): Run[] {
  const crossed = new Map<Rule, Run[]>();
  for (const run of drawing.rules.size > 0 ? runs : []) {
    if (run.text.trim() === "") continue;
    for (const rule of rulesBetween(
      drawing,
      run.baseline - 0.45 * run.size,
      run.baseline - 0.17 * run.size,
    )) {
      if (overlap(rule, run) > 0.2 * run.size) crossed.set(rule, [...(crossed.get(rule) ?? []), run]);
    }
  }
  const strokes = new Map<Run, Rule[]>();
  for (const [rule, under] of crossed) {
    const slack = 0.6 * (under[0]?.size ?? 0);
    const covered = under.reduce((sum, run) => sum + overlap(rule, run), 0);
    const isStroke =
      covered > 0.6 * (rule.right - rule.left) &&
      under.some(({ left }) => left < rule.left + slack) &&
      under.some(({ right }) => right > rule.right - slack) &&
      under.some(({ text }) => /[\p{L}\p{N}]/u.test(text));
    for (const run of isStroke ? under : []) strokes.set(run, [...(strokes.get(run) ?? []), rule]);
  }
  return runs.map((run) => {
    const rules = strokes.get(run);
    return rules ? { ...run, text: struck(run, rules, drawing.fonts.get(run.font)) } : run;
  });
}

function overlap(rule: Rule, run: Run): number {
  return Math.min(rule.right, run.right) - Math.max(rule.left, run.left);
}

/** Where each character of a run stands. */
export function charactersOf(
  { text, left, right, size }: Run,
  font: Font | undefined,
): { character: string; middle: number; width: number }[] {
  const characters = [...text];
  const widthOf = (character: string): number => (font?.widths.get(character) ?? 0.5) * size;
  const letters = characters.filter((character) => character !== " ");
  const inked = letters.reduce((sum, letter) => sum + widthOf(letter), 0);
  const spaces = characters.length - letters.length;
  // The spaces of a justified line take up what its letters leave.
  const space = spaces > 0 ? Math.max(0, right - left - inked) / spaces : 0;
  const scale = (right - left) / (inked + space * spaces);
  const isBackwards = /[\p{sc=Hebrew}\p{sc=Arabic}]/u.test(text);
  let passed = 0;
  return characters.map((character) => {
    const width = scale * (character === " " ? space : widthOf(character));
    passed += width;
    const middle = isBackwards ? right - passed + width / 2 : left + passed - width / 2;
    return { character, middle, width };
  });
}

function struck(run: Run, rules: Rule[], font: Font | undefined): string {
  const placed = charactersOf(run, font).map(({ character, middle }) => ({
    character,
    isStruck: rules.some((rule) => rule.left < middle && middle < rule.right),
  }));
  return grouped(placed, (one, [first]) => one.isStruck === first.isStruck)
    .map((part) => {
      const words = part.map(({ character }) => character).join("");
      return part[0]?.isStruck ? words.replace(/\S(?:.*\S)?/, "~~$&~~") : words;
    })
    .join("");
}
