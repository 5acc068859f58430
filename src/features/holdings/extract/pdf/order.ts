import { type Block, type BodyStyle, isSameSize, type Line } from "./layout.ts";

const MIN_GUTTER_POINTS = 4;
const OPEN_BLOCKS = 12;
const MAX_DEPTH = 12;

/** Stacks a page's lines into blocks, and puts those in reading order. */
export function blocksOf(lines: Line[], body: BodyStyle, tables: Block[] = []): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const block = blocks.slice(-OPEN_BLOCKS).findLast((candidate) => takes(candidate, line, body));
    const { left, right } = line;
    const bottom = line.baseline + 0.1 * line.size;
    if (block && !joinsColumns(block, line, blocks.slice(-OPEN_BLOCKS), lines, body)) {
      block.lines.push(line);
      Object.assign(block, { left: Math.min(block.left, left), right: Math.max(block.right, right), bottom });
    } else blocks.push({ lines: [line], left, right, top: line.baseline - 0.7 * line.size, bottom });
  }
  return inOrder([...blocks, ...tables], 0);
}

function takes(block: Block, line: Line, body: BodyStyle): boolean {
  const last = block.lines.at(-1);
  if (!last || !isSameSize(last.size, line.size)) return false;
  const step = (line.baseline - last.baseline) / line.size;
  const overlaps = line.left < block.right && line.right > block.left;
  return overlaps && step > 0.5 && step < Math.max(1.65, 1.25 * body.leading);
}

/** Text across the page may sit close above or below two columns. It belongs to neither. */
function joinsColumns(block: Block, line: Line, open: Block[], lines: Line[], body: BodyStyle): boolean {
  if (open.some((other) => other !== block && isProse(other) && takes(other, line, body))) return true;
  if (line.right - line.left > 0.6 * (block.right - block.left) || line.text.length < 25) return false;
  return lines.some(
    (other) =>
      other !== line &&
      other.text.length >= 25 &&
      Math.abs(other.baseline - line.baseline) < line.size / 2 &&
      other.left > block.left - line.size &&
      other.right < block.right + line.size,
  );
}

/** Cuts along white space: into columns where there are any, else into bands. What cannot be cut stays as drawn. */
function inOrder(blocks: Block[], depth: number): Block[] {
  if (blocks.length < 2 || depth > MAX_DEPTH) return blocks;
  const bands = split(blocks, "top", "bottom", 0);
  const columns = split(blocks, "left", "right", MIN_GUTTER_POINTS);
  if (columns.length > 1 && (bands.length === 1 || areColumns(columns))) {
    return withSidebarLast(columns).flatMap((column) => inOrder(column, depth + 1));
  }
  if (bands.length === 1) return blocks;
  return joinedBands(bands).flatMap((band) => inOrder(band, depth + 1));
}

/** White space can cross both columns by chance, so bands that share a gutter are read as one. */
function joinedBands(bands: Block[][]): Block[][] {
  const joined: Block[][] = [];
  for (let from = 0; from < bands.length; ) {
    let to = from + 1;
    for (let end = from + 2; end <= bands.length; end++) {
      const columns = split(bands.slice(from, end).flat(), "left", "right", MIN_GUTTER_POINTS);
      if (areColumns(columns)) to = end;
      else if (to > from + 1 || (columns.length === 1 && end > from + 6)) break;
    }
    while (to > from + 1 && headsNext(bands, to - 1)) to--;
    joined.push(bands.slice(from, to).flat());
    from = to;
  }
  return joined;
}

/** A band of single lines that sits nearer to what follows than to what went before. */
function headsNext(bands: Block[][], at: number): boolean {
  const [before, band, after] = [bands[at - 1], bands[at], bands[at + 1]];
  if (!before || !band || !after || band.some(isProse)) return false;
  const gap = (upper: Block[], lower: Block[]): number =>
    Math.min(...lower.map(({ top }) => top)) - Math.max(...upper.map(({ bottom }) => bottom));
  return gap(band, after) < gap(before, band);
}

function areColumns(columns: Block[][]): boolean {
  return columns.filter((column) => column.some(isProse)).length > 1;
}

function isProse({ lines, left, right }: Block): boolean {
  return lines.length > 1 && right - left > 9 * (lines[0]?.size ?? 0);
}

function withSidebarLast(columns: Block[][]): Block[][] {
  const [first, second] = columns;
  if (!first || !second || columns.length > 2 || !areColumns(columns)) return columns;
  const width = (column: Block[]): number => Math.max(...column.map(({ left, right }) => right - left));
  return width(first) < 0.5 * width(second) ? [second, first] : columns;
}

/** Groups blocks whose extents overlap along one axis. Each group keeps the order that it came in. */
function split(blocks: Block[], start: "left" | "top", end: "right" | "bottom", gap: number): Block[][] {
  const groupOf = new Map<Block, Block[]>();
  const groups: Block[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const block of blocks.toSorted((a, b) => a[start] - b[start])) {
    if (block[start] > reach + gap) groups.push([]);
    groupOf.set(block, groups.at(-1) ?? []);
    reach = Math.max(reach, block[end]);
  }
  for (const block of blocks) groupOf.get(block)?.push(block);
  return groups;
}
