import { type Drawing, type Rule, rulesBetween } from "./drawing.ts";
import { isInked, lineText, withFractions } from "./fractions.ts";
import type { Run } from "./layout.ts";

const MOST_RUNS = 60;
/** TeX's fonts of tall signs keep their roots in the places of p, q, r and s. */
const TALL_SIGNS = /^(?:cmex|[pt]xex|LMMathExtension)/i;
const SIMPLE = /^(?:[\d.,]+|\p{L}[₀-₉]*)$/u;

/** Sets each root on the line, as √49 or √(a + b). Its sign may hang from its bar, which shows how far it reaches. */
export function withRadicals(runs: Run[], drawing: Drawing): Run[] {
  const result: Run[] = [];
  for (let at = 0; at < runs.length; at++) {
    const run = runs[at];
    if (!run) continue;
    const isTall = /^[pqrs] ?$/.test(run.text) && TALL_SIGNS.test(drawing.fonts.get(run.font)?.name ?? "");
    const sign = isTall ? { ...run, text: "√" } : run;
    const after = sign.text.trimEnd().endsWith("√") ? runs.slice(at + 1, at + MOST_RUNS) : [];
    const bar = after.length > 0 ? barOf(sign, drawing) : undefined;
    const { under, rest, length } = bar ? coveredBy(bar, after) : { under: [], rest: [], length: 0 };
    if (!bar || under.length === 0) {
      result.push(levelWith(sign, after.find(isInked)));
      continue;
    }
    const inner = withFractions(withRadicals(under, drawing), drawing).filter(isInked);
    const { size, baseline, font } = inner.reduce((a, b) => (b.size > 1.1 * a.size ? b : a));
    const text = lineText(inner);
    const next = rest[0] ?? after[length];
    const runsOn = next && /^[\p{L}\d]/u.test(next.text) && Math.abs(next.left - bar.right) < 0.14 * size;
    const root = sign.text.trimEnd() + (SIMPLE.test(text) && !runsOn ? text : `(${text})`);
    result.push({ text: root, left: sign.left, right: bar.right, baseline, size, font }, ...rest);
    at += length;
  }
  return result;
}

function barOf({ baseline, size, right }: Run, drawing: Drawing): Rule | undefined {
  return rulesBetween(drawing, baseline - 2 * size, baseline + 0.3 * size)
    .filter(({ left }) => Math.abs(left - right) < 0.2 * size)
    .at(-1);
}

/** The first `length` runs are under the bar. The last may go on beyond it, and that part is `rest`. */
function coveredBy(bar: Rule, runs: Run[]): { under: Run[]; rest: Run[]; length: number } {
  const isUnder = ({ left, baseline, size }: Run): boolean =>
    left > bar.left - 1 && left < bar.right - 1 && baseline > bar.y && baseline < bar.y + 4 * size;
  const end = runs.findIndex((run) => isInked(run) && !isUnder(run));
  const length = runs.slice(0, end < 0 ? undefined : end).findLastIndex(isInked) + 1;
  const last = runs[length - 1];
  if (!last || last.right < bar.right + 0.2 * last.size)
    return { under: runs.slice(0, length), rest: [], length };
  const guess = (last.text.length * (bar.right - last.left)) / (last.right - last.left);
  const ends = [...last.text.matchAll(/\d+(?:[.,]\d+)*|\S/gu)].map((word) => word.index + word[0].length);
  const [cut = 0] = ends.sort((a, b) => Math.abs(a - guess) - Math.abs(b - guess));
  return {
    under: [...runs.slice(0, length - 1), { ...last, text: last.text.slice(0, cut), right: bar.right }],
    rest: [{ ...last, text: last.text.slice(cut), left: bar.right }],
    length,
  };
}

/** With no bar to go by, the sign still belongs on the line of what it touches. */
function levelWith(sign: Run, next: Run | undefined): Run {
  if (!next || sign.text.trim() !== "√" || Math.abs(next.left - sign.right) > 0.3 * sign.size) return sign;
  return Math.abs(next.baseline - sign.baseline) < 1.5 * sign.size
    ? { ...sign, baseline: next.baseline }
    : sign;
}
