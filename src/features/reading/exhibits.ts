import type { Block } from "../../base/core/blocks.ts";
import { plainText } from "../../base/core/plain-text.ts";
import type { Span } from "../../base/core/span.ts";

/** A block of an access copy. */
export interface Line extends Span, Pick<Block, "kind" | "level"> {
  /** How it begins. */
  words: string;
  opensPage: boolean;
}

/** A table with its caption and notes, or a figure's caption. */
export interface Exhibit extends Span {
  /** As printed, such as `2`, `5.1`, `IV` or `S3`. */
  number: string;
  caption: string;
  /** Whether rows and columns were found for it. */
  hasRows: boolean;
}

const NUMBER = String.raw`(?<number>[A-Z]?\.?\d{1,3}(?:[.–-]\d{1,3})?[A-Za-z]?|[IVX]{1,6})`;
/** "Figure 3 shows" is a sentence of the text. */
const THEN = String.raw`(?=$|\s*[.:|—–](?!\d)|\s+(?!\p{Ll}+(?![\p{L}\p{N}]))|\p{Lo})`;
const TABLE = captionOf("Table Tab Tabela Tabelle Tabla Tableau Tabella Tabel Cuadro Quadro Таблица 表");
const FIGURE = captionOf("Figure Fig Figura Figuur Abbildung Abb Рисунок Рис 图 図 圖");
const TABLE_NOTE =
  /^(?:\\?[*†‡§¶#]|[\p{Lm}\p{No}]|\^|[a-z\d][ )]? ?\p{Lu}|(?:Notes?|Sources?|Fonte|Abbreviations?|Legend|Key)\b|(?:Data|Values|Results|Figures) (?:are|represent)\b|The columns of this table|\p{Lu}[\p{Lu}\d-]+ ?[=:,] )/u;
/** A caption may have a translation, or a line of explanation, between it and its table. */
const BLOCKS_APART = 3;
const MOST_NOTES = 8;
const LOOSE_TABLE_BYTES = 3000;

function captionOf(names: string): RegExp {
  const forms = names.split(" ").flatMap((name) => [name, name.toUpperCase()]);
  return new RegExp(
    `^(?<extra>(?:Supplementary|Supplemental|Appendix) )?(?:${forms.join("|")})\\.?\\s?${NUMBER}${THEN}`,
    "u",
  );
}

function numberIn(form: RegExp, line: Line | undefined): string | null {
  const { extra, number } = (line && !isRow(line) && form.exec(line.words)?.groups) || {};
  return number ? (extra && /^\d/.test(number) ? `S${number}` : number) : null;
}

function isRow(line: Line | undefined): boolean {
  return line?.kind === "row" || line?.kind === "header-row";
}

export function exhibitsOf(lines: Line[]): { tables: Exhibit[]; figures: Exhibit[] } {
  const figures = lines.flatMap((line) => {
    const number = numberIn(FIGURE, line);
    return number ? exhibit(number, line, line, false) : [];
  });
  return { tables: firstOfEach(tablesOf(lines)), figures: firstOfEach(figures) };
}

function exhibit(number: string, caption: Line, { start, end }: Span, hasRows: boolean): Exhibit {
  return { number, caption: plainText(caption.words), start, end, hasRows };
}

/** A list of tables names each again, and so does a table that is continued. */
function firstOfEach(exhibits: Exhibit[]): Exhibit[] {
  const best = new Map<string, Exhibit>();
  for (const one of exhibits) {
    const known = best.get(one.number);
    if (!known || (one.hasRows && !known.hasRows)) best.set(one.number, one);
  }
  return [...best.values()].sort((a, b) => a.start - b.start);
}

function tablesOf(lines: Line[]): Exhibit[] {
  const captions = lines.flatMap((line, at) => {
    // Straight above rows, a caption may begin with a small letter.
    const words = isRow(lines[at + 1]) ? line.words.toUpperCase() : line.words;
    const number = numberIn(TABLE, line) ?? numberIn(TABLE, { ...line, words });
    return number ? { number, line, at } : [];
  });
  const spanOf = (first: number, last: number): Span => ({
    start: lines[first]?.start ?? 0,
    end: lines[last]?.end ?? 0,
  });
  if (captions.length === 0)
    return lines
      .flatMap((line, at) => (isRow(line) && !isRow(lines[at - 1]) ? { line, at } : []))
      .map(({ line, at }, place) => exhibit(`${place + 1}`, line, spanOf(at, lastRow(lines, at, "")), true));
  const side = captions.map(({ at }) => Number(isRow(lines[at - 1])) - Number(isRow(lines[at + 1])));
  const areBelow = side.reduce((sum, one) => sum + one, 0) > 0;
  return captions.map(({ number, line, at }) => {
    const first = rowsAfter(lines, at, number);
    if (isRow(lines[at - 1]) && (areBelow || first === null))
      return exhibit(number, line, spanOf(firstRow(lines, at - 1), at), true);
    const last = first === null ? lastLooseLine(lines, at) : lastNote(lines, lastRow(lines, first, number));
    return exhibit(number, line, spanOf(at, last), first !== null);
  });
}

/** Where the rows begin that belong to a caption, if they come before any other caption or heading. */
function rowsAfter(lines: Line[], at: number, number: string): number | null {
  for (let next = at + 1; next <= at + BLOCKS_APART; next++) {
    if (isRow(lines[next])) return next;
    if (beginsAnother(lines[next], number)) break;
  }
  return null;
}

function beginsAnother(line: Line | undefined, number: string): boolean {
  if (!line || numberIn(FIGURE, line)) return true;
  const own = numberIn(TABLE, line);
  return own ? own !== number : line.kind === "heading";
}

function firstRow(lines: Line[], last: number): number {
  let first = last;
  while (isRow(lines[first - 1])) first--;
  return first;
}

/** A table goes on overleaf under its own caption, or its own headings. */
function lastRow(lines: Line[], first: number, number: string): number {
  let last = first;
  for (;;) {
    while (isRow(lines[last + 1])) last++;
    const next = rowsAfter(lines, last, number);
    const between = next === null ? [] : lines.slice(last + 1, next + 1);
    const goesOn =
      between.some(({ opensPage }) => opensPage) &&
      between.some((line) => numberIn(TABLE, line) === number || line.words === lines[first]?.words);
    if (next === null || !goesOn) return last;
    last = next;
  }
}

function lastNote(lines: Line[], last: number): number {
  const after = lines.slice(last + 1, last + 1 + MOST_NOTES);
  const end = after.findIndex((line) => line.kind !== "prose" || !TABLE_NOTE.test(line.words));
  return last + (end < 0 ? after.length : end);
}

/** Of a table whose columns were not found, the words follow its caption. Nothing shows where they end. */
function lastLooseLine(lines: Line[], at: number): number {
  const limit = (lines[at]?.end ?? 0) + LOOSE_TABLE_BYTES;
  let last = at;
  for (let next = lines[last + 1]; next && next.start < limit; next = lines[++last + 1])
    if (next.opensPage || beginsAnother(next, "")) break;
  return last;
}

const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10 };

/** "2" finds Table II, and "4b" finds Figure 4 if there is no 4b. */
export function exhibitNumbered(exhibits: Exhibit[], written: string): Exhibit | undefined {
  const plain = (number: string): string => {
    const lower = number.toLowerCase().replace(/^(?:tab(?:le)?|fig(?:ure)?)\.? ?|\.$/g, "");
    const values = /^[ivx]+$/.test(lower) ? [...lower].map((digit) => ROMAN[digit] ?? 0) : [];
    const sum = values.reduce(
      (total, value, at) => total + (value < (values[at + 1] ?? 0) ? -value : value),
      0,
    );
    return sum > 0 ? `${sum}` : lower;
  };
  const find = (wanted: string): Exhibit | undefined =>
    exhibits.find(({ number }) => plain(number) === wanted);
  const wanted = plain(written.trim());
  return find(wanted) ?? find(wanted.replace(/(?<=\d)[a-z]$/, "")) ?? find(`${wanted}a`);
}
