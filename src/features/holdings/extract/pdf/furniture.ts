import { type BodyStyle, commonest, grouped, type Line, type Page, textOf } from "./layout.ts";
import { linesInRows } from "./tables/extent.ts";

/** Shares of the page's height. */
const ZONE = 0.2;
const OUTER_ZONE = 0.075;
const MAX_ROWS = 5;
const PAGE_NUMBER =
  /^[-–—[( ]*(?:(?:page|p\.|seite|página) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|\/|von|de|sur) ?\d{1,4})?[-–—\]) ]*$/i;

interface Row {
  lines: Line[];
  baseline: number;
  size: number;
  /** What another page's row would share with this one, were both running heads. */
  keys: string[];
  /** The same, for each of its separate pieces. */
  pieces: string[][];
}

/** Moves the furniture (running heads, feet and page numbers) from each page's lines to its margins. */
export function withoutFurniture(pages: Page[], body: BodyStyle): Page[] {
  const edges = pages.map(edgesOf);
  const repeated = repeatedRows(edges.flat(2), pages.length);
  const pieces = new Set([...repeated].flatMap((row) => row.pieces.flat()));
  const heads = edges.flatMap(([top]) => top?.[0] ?? []).filter((row) => repeated.has(row));
  const headline = commonest(heads, (row) => Math.round(row.baseline)) ?? 0;
  const hasHeadline = pages.length > 8 && heads.length > pages.length / 2;
  return pages.map((page, index) => {
    // A first page, or a facing one, arranges the same pieces otherwise.
    const isRearranged = (row: Row): boolean =>
      (row.size < 0.95 * body.size || fromEdge(row.baseline, page) < OUTER_ZONE) &&
      row.pieces.some((keys) => keys.some((key) => pieces.has(key)));
    const isFurniture = (row: Row): boolean =>
      row.size <= 1.25 * body.size &&
      (repeated.has(row) ||
        (PAGE_NUMBER.test(textOf(row.lines)) && !runsOn(row, page)) ||
        isRearranged(row) ||
        (hasHeadline && Math.abs(row.baseline - headline) < 1));
    const rows = (edges[index] ?? []).flatMap((edge) => furnitureAt(edge, page, body, isFurniture));
    const dropped = new Set(rows.flatMap((row) => row.lines));
    return {
      ...page,
      lines: page.lines.filter((line) => !dropped.has(line)),
      margins: [...page.margins, ...rows.map((row) => textOf(row.lines))],
    };
  });
}

/** A number that is set flush under a line, as its next, is that line's end: the last digits of a DOI, say. */
function runsOn({ lines: [first], baseline, size }: Row, page: Page): boolean {
  return page.lines.some((above) => {
    const leading = (baseline - above.baseline) / size;
    const isFlush = Math.abs(above.left - (first?.left ?? 0)) < 1 && Math.abs(above.size - size) < 0.5;
    return isFlush && leading > 0.8 && leading < 1.5;
  });
}

function repeatedRows(rows: Row[], pageCount: number): Set<Row> {
  const heights = new Map<string, number[]>();
  for (const { keys, baseline } of rows) {
    for (const key of new Set(keys)) heights.set(key, [...(heights.get(key) ?? []), baseline]);
  }
  const recurs = (key: string, baseline: number): boolean => {
    const needed = key.startsWith("folio") || pageCount > 8 ? 3 : 2;
    return (heights.get(key) ?? []).filter((other) => Math.abs(other - baseline) < 4).length >= needed;
  };
  return new Set(rows.filter(({ keys, baseline }) => keys.some((key) => recurs(key, baseline))));
}

/** The furniture among one edge's rows, which come outermost first. White space must part it from the text. */
function furnitureAt(edge: Row[], page: Page, body: BodyStyle, isFurniture: (row: Row) => boolean): Row[] {
  const isOuter = ({ baseline }: Row): boolean => fromEdge(baseline, page) < OUTER_ZONE;
  const firstText = edge.findIndex((row) => !isFurniture(row) && !isOuter(row));
  const rows = edge.slice(0, firstText < 0 ? edge.length : firstText).filter(isFurniture);
  const own = new Set(rows.flatMap((row) => row.lines));
  const isAlone = page.lines.every((line) => own.has(line));
  for (let last = rows.at(-1); last && !isOuter(last); last = rows.at(-1)) {
    const { baseline, size, lines } = last;
    const touches = (line: Line): boolean =>
      !own.has(line) &&
      Math.abs(line.baseline - baseline) < Math.min(1.7, 1.3 * body.leading) * Math.min(size, line.size);
    const isTheText = isAlone && size >= body.size && !PAGE_NUMBER.test(textOf(lines));
    if (!page.lines.some(touches) && !isTheText) break;
    rows.pop();
    for (const line of lines) own.delete(line);
  }
  return rows;
}

function fromEdge(baseline: number, { height }: Page): number {
  return Math.min(baseline, height - baseline) / height;
}

function edgesOf(page: Page, index: number): Row[][] {
  const inRows = linesInRows(page.lines);
  const near = page.lines.filter((line) => fromEdge(line.baseline, page) < ZONE && !inRows.has(line));
  near.sort((a, b) => a.baseline - b.baseline);
  const groups = grouped(near, (line, [first]) => line.baseline - first.baseline < 0.4 * line.size);
  const rows = groups.map((lines): Row => {
    const baseline = lines[0]?.baseline ?? 0;
    // At the foot, a row that starts with a rising number may well be a footnote.
    const mayHoldPageNumber =
      (lines === groups[0] && baseline < page.height / 2) || fromEdge(baseline, page) < OUTER_ZONE;
    lines.sort((a, b) => a.left - b.left);
    const pieces = lines
      .flatMap(({ text }) => text.split("\t"))
      .map((text) =>
        keysOf(text, index, false).filter((key) => key.startsWith("counted") || text.length > 7),
      );
    const size = Math.min(...lines.map((line) => line.size));
    return { lines, baseline, size, keys: keysOf(textOf(lines), index, mayHoldPageNumber), pieces };
  });
  const top = rows.filter(({ baseline }) => baseline < page.height / 2);
  const bottom = rows.filter(({ baseline }) => baseline >= page.height / 2).reverse();
  return [top.slice(0, MAX_ROWS), bottom.slice(0, MAX_ROWS)];
}

/** What a running head repeats: its words, its words with a number that rises with the page, or only that number. */
function keysOf(text: string, index: number, mayHoldPageNumber: boolean): string[] {
  const words = text.replace(/[\d\s]+/g, "");
  const offsets = (numbers: string[] | null): number[] =>
    (numbers ?? []).map((number) => Number(number) - index);
  return [
    `same ${text.replaceAll(" ", "")}`,
    ...offsets(text.match(/\d+/g))
      .slice(0, 20)
      .map((offset) => `counted ${offset} ${words}`),
    ...(mayHoldPageNumber
      ? offsets(text.match(/^\d+(?= )|(?<= )\d+$/g)).map((offset) => `folio ${offset}`)
      : []),
  ];
}
