import { type Range, rangeOf } from "../../../../base/core/ranges.ts";

/** A citation by numbers or by keys. */
export interface Mark extends Range {
  numbers: number[];
  keys: string[];
  /** It is the subject of its sentence, as in "@vale2021 found". */
  isNarrative: boolean;
}

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LONGEST_RANGE = 100;
const LIST = String.raw`[1-9]\d{0,2}(?:\s?(?:[,;]|-{1,2}|[–—−‑])\s?[1-9]\d{0,2})*`;
const PAGE = String.raw`(?:,\s(?:pp?|ch|sec)\.[^\]]{1,20})?`;
const BRACKETED = new RegExp(String.raw`\\?\[(${LIST}(?:\\?\][-–]\\?\[\d{1,3})?)${PAGE}\\?\](?![(:])`, "g");
const PARENTHESISED = new RegExp(String.raw`(?<=\S\s)\((${LIST})\)`, "g");
const SUPERSCRIPT = new RegExp(
  String.raw`\^\{(${LIST})\}|\^(${LIST})\^|<sup>(${LIST})</sup>|([${RAISED}]+(?:[⁻,–˒][${RAISED}]+)*)(?![\p{L}${RAISED}])`,
  "gu",
);
/** What a power follows: ten, a unit, or a symbol. */
const BASE = /(?:(?<![\d.])\d{1,2}|(?<![\p{L}])(?:[kcmdµμn]?m|ft|\p{L}|chi|tau)|[⁻⁺]|\/\p{L}+)[*_]?$/u;
const FIGURE = /(?<![\d\p{L}-])(\d{1,3}(?:\.\d+)?)%?\s$/u;
const KEY = String.raw`[\p{L}\d_](?:(?:[\p{L}\d_]|\\_)|[:.#$%&+?~/-](?=[\p{L}\d_]))*`;
const AT_KEY = new RegExp(String.raw`(?<![\p{L}\d./])\\?@(?:\{([^{}\s]+)\}|(${KEY}))`, "gu");
const BRACKETS = /\\?\[([^[\]]{1,600}?)\\?\](?!\()/g;
const CROSS_REFERENCE = /^(?:fig|tbl|tab|sec|eq|lst|thm|chap|ch|app)[:-]/i;

/** `isKey` knows the keys that LaTeX's reader prints in brackets, with no sign before them. */
export function marksIn(text: string, isNumbered: boolean, isKey: (word: string) => boolean): Mark[] {
  const all = [...keyed(text, isKey), ...numbered(text, isNumbered)].sort((a, b) => a.from - b.from);
  return all.filter((mark, at) => mark.from >= (all[at - 1]?.to ?? 0));
}

function keyed(text: string, isKey: (word: string) => boolean): Mark[] {
  const keysIn = (words: string): string[] =>
    Array.from(words.matchAll(AT_KEY), keyOf).filter((key) => !CROSS_REFERENCE.test(key));
  const bracketed = [...text.matchAll(BRACKETS)].flatMap((match) => {
    const inside = match[1] ?? "";
    const bare = inside.split(",").map((word) => word.replaceAll("\\", "").trim());
    const keys = inside.includes("@") ? keysIn(inside) : bare.filter(isKey);
    return keys.length > 0 ? { ...placed(text, match), numbers: [], keys } : [];
  });
  const isBracketed = new Uint8Array(text.length);
  for (const { from, to } of bracketed) isBracketed.fill(1, from, to);
  const narrative = [...text.matchAll(AT_KEY)]
    .filter(({ index }) => !isBracketed[index])
    .filter((match) => !CROSS_REFERENCE.test(keyOf(match)))
    .map((match) => {
      const { from, to } = rangeOf(match);
      const page = /^ \\?\[[^[\]@]{1,30}\]/.exec(text.slice(to, to + 40))?.[0] ?? "";
      return { from, to: to + page.length, numbers: [], keys: [keyOf(match)], isNarrative: true };
    });
  return [...bracketed, ...narrative];
}

function keyOf([, braced, bare = ""]: RegExpExecArray): string {
  return (braced ?? bare).replaceAll("\\", "");
}

/** Raised numbers, and those in parentheses, have other uses. They cite only where that is the text's usual way. */
function numbered(text: string, isNumbered: boolean): Mark[] {
  const found = (pattern: RegExp, isOther: (before: string, numbers: string) => boolean): Mark[] =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const written = match
        .slice(1)
        .join("")
        .replace(/[⁰¹²³⁴-⁹]/g, (digit) => String(RAISED.indexOf(digit)));
      if (isOther(text.slice(Math.max(0, match.index - 12), match.index), written)) return [];
      return { ...placed(text, match), numbers: numbersIn(written), keys: [] };
    });
  const bracketed = found(BRACKETED, isInterval);
  // A long list of authors has more raised numbers than any text has citations.
  const startsAtOne = [1, 2, 3].every((first) => bracketed.some(({ numbers }) => numbers.includes(first)));
  if (!isNumbered || startsAtOne) return bracketed;
  const raised = found(
    SUPERSCRIPT,
    (before, numbers) => BASE.test(before) && (/^[23]$/.test(numbers) || /(?:\b10|[⁻⁺])$/.test(before)),
  );
  const inParentheses = found(
    PARENTHESISED,
    (before, numbers) => FIGURE.test(before) || isInterval(before, numbers),
  );
  if (raised.length > 0 && raised.length >= Math.max(bracketed.length, inParentheses.length))
    return [...bracketed, ...raised];
  return inParentheses.length > 2 * bracketed.length ? [...bracketed, ...inParentheses] : bracketed;
}

/** An interval lies around its figure: "14 [12–15]" is one, and "20% [1, 2]" is a citation. */
function isInterval(before: string, numbers: string): boolean {
  const figure = Number(FIGURE.exec(before)?.[1]);
  const [, low, high] = /^(\d+)\D+(\d+)$/.exec(numbers) ?? [];
  return /\b(?:CI|IQR|range)\W*$/.test(before) || (Number(low) <= figure && figure <= Number(high));
}

function placed(text: string, match: RegExpExecArray): Range & Pick<Mark, "isNarrative"> {
  const { from, to } = rangeOf(match);
  const opens = /(?:^|(?<!\bal)[.!?]\s|\n\n)$/.test(text.slice(Math.max(0, from - 6), from));
  return { from, to, isNarrative: opens && /^\s\p{Ll}/u.test(text.slice(to, to + 2)) };
}

function numbersIn(list: string): number[] {
  return list.split(/[,;˒]/).flatMap((part) => {
    const [first = 0, last = first] = (part.match(/\d+/g) ?? []).map(Number);
    if (last < first || last - first > LONGEST_RANGE) return [first, last];
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}
