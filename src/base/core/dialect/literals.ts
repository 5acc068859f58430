import { edited, type Range, rangeOf } from "../ranges.ts";
import { CODE_SPAN, formulasIn, LINE_OPENING } from "./formulas.ts";
import { signsIn } from "./signs.ts";

/** A stretch of Markdown that is shown as it was written. A `bar` is a `|` in a table that divides no cells. */
export interface Literal extends Range {
  kind: "formula" | "sign" | "bar";
}

const BLANK_OR_FENCE = /^(?:$|```|~~~)/;
const TABLE_RULE = /^(?=.*\|)[ \t>]*\|?(?:[ \t]*:?-+:?[ \t]*(?:\||$))+[ \t]*$/;

/** The literals of some Markdown, in order. Some may lie in code, where they change nothing. */
export function literalsOf(markdown: string): Literal[] {
  if (!/[$\\*_~|>\]]/.test(markdown)) return [];
  return stretchesOf(markdown)
    .flatMap(({ from, to, columns }) => {
      const text = markdown.slice(from, to);
      return shifted(columns ? literalsInRow(text, columns) : literalsIn(text), from);
    })
    .sort((a, b) => a.from - b.from);
}

/** The paragraphs, and the rows of tables with the number of their columns. */
function stretchesOf(markdown: string): (Range & { columns: number })[] {
  const lines = [...markdown.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)];
  const stretches: (Range & { columns: number })[] = [];
  let [columns, goesOn] = [0, false];
  for (const [place, { 1: line = "", index: from }] of lines.entries()) {
    const next = lines[place + 1]?.[1] ?? "";
    if (!line.includes("|")) columns = 0;
    else if (!columns && TABLE_RULE.test(next)) columns = next.match(/-+/g)?.length ?? 0;
    const divides = BLANK_OR_FENCE.test(line.replace(LINE_OPENING, ""));
    const last = stretches.at(-1);
    if (last && goesOn && !divides && !columns) last.to = from + line.length;
    else if (!divides) stretches.push({ from, to: from + line.length, columns });
    goesOn = !divides && !columns;
  }
  return stretches;
}

function literalsIn(text: string): Literal[] {
  const formulas = formulasIn(text);
  return [...ofKind("formula", formulas), ...ofKind("sign", signsIn(masked(text, formulas)))];
}

/** A row with the right number of cells is split at every bar, so that "| 5$ | 6$ |" holds no formula. */
function literalsInRow(row: string, columns: number): Literal[] {
  const bars = innerBars(row);
  if (bars.length === columns - 1) {
    const starts = [0, ...bars.map(({ to }) => to)];
    return starts.flatMap((from, cell) => shifted(literalsIn(row.slice(from, bars[cell]?.from)), from));
  }
  const literals = literalsIn(row);
  return [...literals, ...ofKind("bar", surplusBars(masked(row, literals), columns))];
}

/** Markdown drops the cells that the header has no place for. So some bars must be text: the likeliest, or else the last. */
function surplusBars(row: string, columns: number): Range[] {
  const bars = innerBars(row);
  if (bars.length < columns) return [];
  const code = [...row.matchAll(new RegExp(CODE_SPAN, "g"))].map((match) => rangeOf(match));
  const outsideCode = innerBars(masked(row, code));
  const spaced = outsideCode.filter(({ from }) => row.slice(from - 1, from + 2) === " | ");
  const dividers = spaced.length === columns - 1 ? spaced : outsideCode.slice(0, columns - 1);
  const dividing = new Set(dividers.map(({ from }) => from));
  return bars.filter(({ from }) => !dividing.has(from));
}

function innerBars(row: string): Range[] {
  const edges = [LINE_OPENING.exec(row)?.[0].length, row.trimEnd().length - 1];
  return [...row.matchAll(/\\.|\|/g)]
    .filter((match) => match[0] === "|" && !edges.includes(match.index))
    .map((match) => rangeOf(match));
}

function ofKind(kind: Literal["kind"], ranges: Range[]): Literal[] {
  return ranges.map(({ from, to }) => ({ kind, from, to }));
}

function shifted(literals: Literal[], by: number): Literal[] {
  return literals.map(({ kind, from, to }) => ({ kind, from: from + by, to: to + by }));
}

/** Lone surrogates, which no sound text holds and to which no parser gives a meaning, stand in for ASCII. */
const STAND_INS = 0xdc00;

/** The text with nothing in `ranges` that could be read as markup. Its length is the same, and `unmasked` undoes it. */
export function masked(markdown: string, ranges: Range[] = literalsOf(markdown)): string {
  const edits = ranges.map(({ from, to }) => ({ from, to, text: mask(markdown.slice(from, to)) }));
  return edited(markdown, edits);
}

/** The indentation and quote marks of a formula's later lines still belong to the list or quotation round it. */
export function mask(literal: string): string {
  return literal.replace(/[\r\n](?:[ \t]*>(?= |$))*[ \t]*|[ -/:-@[-`{-~]/gm, (mark) =>
    /^[\r\n]/.test(mark) ? mark : String.fromCharCode(STAND_INS + mark.charCodeAt(0)),
  );
}

/** A formula's first and last marks have stand-ins of their own, by which it is found again in the parsed text. */
export const MASKED_FORMULA = /([\udd20-\udd7e][^\udd20-\udd7e\ude20-\ude7e]*[\ude20-\ude7e])/u;

/** Like `masked`, and `MASKED_FORMULA` finds its formulas. */
export function maskedForTypesetting(markdown: string, literals: Literal[]): string {
  const edits = literals.map(({ kind, from, to }) => {
    const text = mask(markdown.slice(from, to));
    const moved = (at: number, by: number): string => String.fromCharCode(text.charCodeAt(at) + by);
    const marked = `${moved(0, 0x100)}${text.slice(1, -1)}${moved(text.length - 1, 0x200)}`;
    return { from, to, text: kind === "formula" ? marked : text };
  });
  return edited(markdown, edits);
}

export function unmasked(text: string): string {
  return text.replace(/[\udc20-\udc7e\udd20-\udd7e\ude20-\ude7e]/gu, (mark) =>
    String.fromCharCode(mark.charCodeAt(0) & 0x7f),
  );
}
