import { inUnicode } from "../markup/scripts.ts";
import { withAccent } from "./glyphs.ts";
import { grouped, type Run } from "./layout.ts";

type Level = "^" | "_" | "";

/** Within a raised list such as ¹,²*, these have no form of their own. */
const BETWEEN_MARKS = /[,*∗†‡§]/;
/** These mean the same at any height. */
const AS_PRINTED = /^(?:st|nd|rd|th|[^\p{L}\p{Nd}+−–-]*)$/u;
const LONGEST_SCRIPT = 40;
const SLASHED = /(\d?)([⁰¹²³⁴-⁹]+) ?[/⁄∕] ?([₀-₉]+)/g;

/** Set on the line, the exponent of 10⁴ or a note's number would change the figure before it. */
export function withScripts(runs: Run[], size: number, baseline: number): Run[] {
  let base: Run | undefined;
  const placed = runs.map((run, at) => {
    const level = levelOf(run, runs[at - 1], base, size, baseline);
    if (!level) base = run;
    return { run, level };
  });
  const groups = grouped(placed, ({ run, level }, group) => {
    const last = group.at(-1) ?? group[0];
    return level !== "" && level === last.level && gapBetween(last.run, run) < 0.5 * size;
  });
  return groups.flatMap((group, at) => {
    const own = group.map(({ run }) => run);
    const [first, last, level] = [own[0], own.at(-1), group[0]?.level];
    if (!first || !last || !level) return own;
    const isAttached =
      gapBetween(groups[at - 1]?.at(-1)?.run, first) < size ||
      gapBetween(last, groups[at + 1]?.[0]?.run) < size;
    // An exponent may have one of its own.
    const inner = own.length > 1 && first.size < size ? withScripts(own, first.size, first.baseline) : own;
    const text = inner.reduce((before, run, place) => {
      const previous = inner[place - 1];
      return (previous && withAccent(before, previous, run)) || before + run.text;
    }, "");
    if (text.length > LONGEST_SCRIPT || (!isAttached && (level === "_" || text.length > 3))) return own;
    const trailing = text.endsWith(" ") ? " " : "";
    return {
      ...first,
      right: Math.max(first.right, last.right),
      text: scripted(text.trim(), level) + trailing,
    };
  });
}

/** ³⁄₄, built of a raised and a lowered number, is 3/4. */
export function withSlashedFractions(text: string): string {
  return text.replace(SLASHED, (_, whole: string, over: string, under: string) =>
    `${whole && `${whole} `}${over}/${under}`.normalize("NFKC"),
  );
}

function levelOf(
  run: Run,
  previous: Run | undefined,
  base: Run | undefined,
  size: number,
  line: number,
): Level {
  if (run.size < 0.88 * size) {
    const rise = (line - run.baseline) / size;
    return rise > 0.15 ? "^" : rise < -0.07 ? "_" : "";
  }
  // A figure may be shifted and keep its size. The line of a scan slopes, so it is held against its neighbour.
  if (!base || gapBetween(previous, run) > 0.2 * size || !/^[-+−–]?[\d.]{0,4} ?$/.test(run.text)) return "";
  const shift = Math.min(Math.abs(base.baseline - run.baseline), Math.abs(line - run.baseline)) / size;
  return shift < 0.15 ? "" : run.baseline < base.baseline ? "^" : "_";
}

function gapBetween(a: Run | undefined, b: Run | undefined): number {
  return a && b ? Math.max(b.left - a.right, a.left - b.right) : Number.POSITIVE_INFINITY;
}

function scripted(text: string, level: "^" | "_"): string {
  if (text === "◦" && level === "^") return "°";
  if (AS_PRINTED.test(text) || text.includes("~~")) return text;
  const forms = [...text.replaceAll(" ", "")].map((character) =>
    level === "^" && BETWEEN_MARKS.test(character)
      ? character
      : inUnicode(character, level === "^" ? "sup" : "sub"),
  );
  return forms.includes(null) ? `${level}{${text}}` : forms.join("");
}
