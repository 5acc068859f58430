import type { Element, ElementContent } from "hast";
import { ADD_AS_PDF, Refusal } from "../extraction.ts";
import { attribute, BLOCK, element, elementsIn, roleOf, text, wordsOf } from "./tree.ts";

const MAX_SPAN = 200;
const MAX_CELLS = 1_000_000;
const MAX_LABEL_CHARS = 100;
const PROSE_CELL_CHARS = 400;

/** A table that only lays out the page is taken apart. In any other, a cell is one line in its own column. */
export function tableOf(table: Element): ElementContent[] {
  const groups = groupsOf(table);
  const rows = groups.flat();
  const cells = rows.flatMap(cellsOf);
  const holdsPage = elementsIn(table).some(({ tagName }) => /^(?:table|h[12])$/.test(tagName));
  const isLoose = rows.length < 2 || cells.length === rows.length;
  const isLayout =
    cells.length < 2 ||
    /presentation/.test(roleOf(table)) ||
    (holdsPage && (isLoose || cells.some((cell) => wordsOf(cell).length > PROSE_CELL_CHARS)));
  if (isLayout) return [withoutGrid(table)];
  for (const cell of cells) flatten(cell);
  const grid = groups.flatMap((group) => gridOf(group, rows));
  // Markdown's tables must have a head, and an empty one helps nobody.
  const lines = grid.map((row, at) =>
    element(
      "tr",
      Array.from(row, (content) => element(at === 0 ? "th" : "td", content ?? [])),
    ),
  );
  const captions = childrenNamed(table, /^caption$/).map(({ children }) => element("div", children));
  return [...captions, element("table", lines)];
}

function childrenNamed({ children }: Element, name: RegExp): Element[] {
  return children.filter((child): child is Element => child.type === "element" && name.test(child.tagName));
}

function cellsOf(row: Element): Element[] {
  return childrenNamed(row, /^t[dh]$/);
}

/** The rows of the head, the bodies and the foot, as they are shown. No cell spans two groups. */
function groupsOf(table: Element): Element[][] {
  const named = (name: RegExp): Element[] => childrenNamed(table, name);
  return [...named(/^thead$/), table, ...named(/^tbody$/), ...named(/^tfoot$/)].map((group) =>
    childrenNamed(group, /^tr$/),
  );
}

/** A label is repeated over the rows or the heads that it spans. A figure stands once, so that it is counted once. */
function gridOf(rows: Element[], all: Element[]): (ElementContent[] | undefined)[][] {
  const grid = rows.map((): (ElementContent[] | undefined)[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    const cells = cellsOf(row);
    for (const cell of cells) {
      while (grid[top]?.[left]) left++;
      const width = Math.min(Math.max(Number.parseInt(attribute(cell, "colSpan"), 10) || 1, 1), MAX_SPAN);
      // Spans, and short rows that are filled up, let a small file ask for any number of cells.
      if ((left + width) * all.length > MAX_CELLS) {
        const happened = `A table in it has more than the limit of ${MAX_CELLS.toLocaleString("en")} cells.`;
        throw new Refusal("over-limit", happened, ADD_AS_PDF);
      }
      const down = Number.parseInt(attribute(cell, "rowSpan"), 10);
      const height = down === 0 ? rows.length : Math.max(down || 1, 1);
      const words = wordsOf(cell);
      const isLabel = /^\p{L}/u.test(words) && words.length <= MAX_LABEL_CHARS;
      const isHead = cells.length > 1 && (row === all[0] || cell.tagName === "th");
      for (const [y, line] of grid.slice(top, top + height).entries()) {
        for (let x = 0; x < width; x++) {
          const repeats = isLabel && (x === 0 || isHead);
          line[left + x] ??= x + y === 0 ? cell.children : repeats ? structuredClone(cell.children) : [];
        }
      }
      left += width;
    }
  }
  return grid.filter(({ length }) => length > 0);
}

/** A table inside a cell keeps its rows apart by semicolons, and a list keeps its numbers. */
function flatten(cell: Element): void {
  for (const part of elementsIn(cell)) {
    const parted = (parts: Element[], by: string): void => {
      for (const one of parts.slice(0, -1)) one.children.push(text(by));
    };
    if (part.tagName === "table") parted(childrenNamed(part, /^tr$/), ";");
    if (part.tagName === "tr") parted(cellsOf(part), " ·");
    if (part.tagName === "ol") {
      for (const [at, item] of childrenNamed(part, /^li$/).entries())
        item.children.unshift(text(`${Number(attribute(part, "start")) + at}. `));
    }
    if (BLOCK.test(part.tagName) || part.tagName === "hr")
      Object.assign(
        part,
        element("span", [text(" "), ...part.children, text(/^t[rdh]$/.test(part.tagName) ? "" : " ")]),
      );
  }
}

function withoutGrid({ children }: Element): Element {
  const isGrid = (node: ElementContent): node is Element =>
    node.type === "element" && /^(?:t(?:head|body|foot|r|d|h)|caption)$/.test(node.tagName);
  return element(
    "div",
    children.map((child) => (isGrid(child) ? withoutGrid(child) : child)),
  );
}
