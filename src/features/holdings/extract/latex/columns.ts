import type { Element, ElementContent } from "hast";
import { UNREADABLE } from "../markup/glyphs.ts";
import { signOf } from "../markup/tex-signs.ts";
import { element, text, wordsOf } from "../markup/tree.ts";
import { argumentAt } from "./expand.ts";
import { SYMBOLS } from "./vocabulary.ts";

/** What a table's preamble prints on either side of each cell of a column. */
export interface Column {
  before: string;
  after: string;
}

export interface Cell {
  content: ElementContent[];
  span: number;
  /** A `\multicolumn` has a preamble of its own. */
  own: Column | undefined;
}

/** Those of `\newcolumntype`, by their letters. */
export type ColumnTypes = Map<string, { arity: number; body: string }>;

const MAX_COLUMNS = 200;
/** After one of these, as in `r@{.}l`, the next column holds the rest of the same figure. */
const JOINING = /(?:[.,·:/±×–—−([\ufffd-]|\bto)\s*$/;
const LAYOUT =
  /\\(?:[hv]space\*?|extracolsep|[a-z]*color|[hv]?phantom|rule|setlength|fontsize)(?:\[[^\]]*\]|\{[^{}]*\})+|\\(?:hskip|kern|vrule)(?:\s*(?:width|plus|minus|-?[\d.]+ ?(?:fil+|[a-z]{2})?))*|\\[,;: ]|\\q?quad|~/g;

export function columnsOf(preamble: string, types: ColumnTypes): Column[] {
  const columns: Column[] = [];
  let [rest, before] = [preamble, ""];
  const take = (): string => {
    const { inside, end } = argumentAt(rest, 0);
    rest = rest.slice(end);
    return inside;
  };
  for (let step = 0; rest.trim() && step < 10 * MAX_COLUMNS; step++) {
    rest = rest.replace(/^\s*(?:\[[^\]]*\]\s*)*/, "");
    const isGroup = rest.startsWith("{");
    const [token, last] = [take(), columns.at(-1)];
    if (isGroup) continue;
    const type = types.get(token);
    if (type) {
      const values = Array.from({ length: Math.min(type.arity || 0, 9) }, take);
      rest = type.body.replace(/#(\d)/g, (_mark, number) => values[number - 1] ?? "").slice(0, 2000) + rest;
    } else if (token === "*") {
      const times = Math.min(Math.max(Number(take()) || 0, 0), MAX_COLUMNS);
      rest = take().slice(0, 2000).repeat(times) + rest;
    } else if (/^[@!<>]$/.test(token)) {
      const printed = printedBy(take());
      // Words beside a column's own cells are the arguments of macros that set its look.
      const signs = /[<>]/.test(token) && /[a-z\d]/i.test(printed) ? "" : printed;
      if (token === ">" || !last) before += signs;
      else last.after += signs;
    } else if (/^[a-z]$/i.test(token)) {
      columns.push({ before, after: "" });
      before = "";
    }
  }
  return columns;
}

function printedBy(source: string): string {
  const printed = source
    .replace(LAYOUT, " ")
    .replace(/\$([^$]+)\$|\\\((.+?)\\\)|\\ensuremath\{([^{}]*)\}/g, (_all, ...[a, b, c]) => {
      return signOf(a ?? b ?? c) ?? UNREADABLE;
    })
    .replace(/\\([a-zA-Z]+|.)|[{}$]/g, (all, name) => SYMBOLS.get(name) || (signOf(all) ?? ""))
    .replace(/---?/g, (dashes) => (dashes === "--" ? "–" : "—"));
  return printed.trim() ? printed : "";
}

/** A row's cells, with what the preamble prints. Columns that hold the halves of one figure become one. */
export function rowOf(cells: Cell[], columns: Column[]): Element[] {
  const joinsNext = (column: number): boolean => JOINING.test(columns[column]?.after ?? "");
  const hasWords = (cell: Cell | undefined): boolean => wordsOf(element("td", cell?.content ?? [])) !== "";
  const made: Element[] = [];
  let left = 0;
  for (const [at, cell] of cells.entries()) {
    const right = left + cell.span - 1;
    const { before = "", after = "" } = cell.own ?? columns[left] ?? {};
    const isFilled = hasWords(cell) || (joinsNext(right) && hasWords(cells[at + 1]));
    const content = isFilled ? [text(before), ...cell.content, text(after || " ")] : [];
    const crossed = Array.from({ length: cell.span - 1 }, (_, step) => left + step);
    const further = crossed.filter((column) => !joinsNext(column)).length;
    const open = joinsNext(left - 1) ? made.at(-1) : undefined;
    if (open) {
      open.children.push(...content);
      open.properties.colSpan = Number(open.properties.colSpan) + further;
    } else made.push(element("td", content, { colSpan: 1 + further }));
    left = right + 1;
  }
  return made;
}

export function spanOf(written: string): number {
  return Math.min(Math.max(Number.parseInt(written, 10) || 1, 1), MAX_COLUMNS);
}
