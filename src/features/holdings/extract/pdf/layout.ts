/** Lengths are in points, measured from the top left corner as the text is read. */
export interface Run {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** Tells fonts apart within one document. It says nothing of weight or slant. */
  font: string;
  /** It begins a cell of a table, however close the figure before it comes. */
  opensCell?: boolean;
}

/** `font` and `size` are those of most of its characters. A tab in `text` marks a wide gap. */
export interface Line extends Run {
  fonts: string[];
  /** Its parts, where gaps wider than a space divide it. They may be a table's cells. */
  pieces?: Line[];
}

export interface Page {
  height: number;
  lines: Line[];
  /** Text that runs across the page's main direction, such as a table set sideways. */
  sideways: Line[];
  /** Running heads, feet and stamps. */
  margins: string[];
  /** The share of it that is under pictures whose words have not been recognised. */
  pictured?: number;
}

/** Lines of one size, stacked in one column. */
export interface Block {
  lines: Line[];
  left: number;
  right: number;
  top: number;
  bottom: number;
  table?: Table;
}

export interface Paragraph {
  kind: "text" | "heading" | "title" | "table";
  table?: Table;
  lines: Line[];
  /** Whether its last line fills the column, as a line does when the paragraph goes on. */
  endsFull: boolean;
}

export interface Table {
  caption: Line[];
  /** By row and column, the lines of each cell. A cell that spans columns is in the first of them. */
  cells: Line[][][];
  /** How many rows have figures that could belong to more than one column. */
  doubtful: number;
}

/** How the running text of a document is set. */
export interface BodyStyle {
  size: number;
  /** The fonts that carry the text on a good share of the pages. */
  fonts: Set<string>;
  /** From one baseline to the next, as a multiple of the size. */
  leading: number;
}

export function isSameSize(a: number, b: number): boolean {
  return Math.abs(a - b) <= 0.06 * Math.max(a, b);
}

/** Divides a list into groups of neighbours. `joins` says whether an item belongs with the group before it. */
export function grouped<T>(items: T[], joins: (item: T, group: [T, ...T[]]) => boolean): T[][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && joins(item, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** The key with the greatest total weight. */
export function commonest<T, K>(items: T[], key: (item: T) => K, weight = (_: T) => 1): K | undefined {
  const totals = new Map<K, number>();
  for (const item of items) totals.set(key(item), (totals.get(key(item)) ?? 0) + weight(item));
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function lengthOf({ text }: Run): number {
  return text.length;
}

export function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text.replaceAll("\t", " ")).join(" ");
}

export function bodyStyleOf(pages: Page[]): BodyStyle {
  const lines = pages.flatMap((page) => page.lines);
  const weight = (line: Line): number => (line.text.includes("\t") ? 1 : line.text.length);
  // References and notes in small type can outweigh the running text, which is the larger.
  const total = lines.reduce((sum, line) => sum + weight(line), 0);
  const sizes = new Map<number, number>();
  for (const line of lines) sizes.set(line.size, (sizes.get(line.size) ?? 0) + weight(line));
  const ample = [...sizes].filter(([, share]) => share > Math.max(0.25 * total, 1500)).map(([size]) => size);
  const size = ample.length > 0 ? Math.max(...ample) : (commonest(lines, (line) => line.size, weight) ?? 10);
  const isBody = (line: Line): boolean => isSameSize(line.size, size);
  const mainFont = (some: Line[]): string[] => [commonest(some, (line) => line.font, lengthOf) ?? ""];
  const mains = pages
    .map((page) => page.lines.filter(isBody))
    .filter((some) => some.length > 15)
    .flatMap(mainFont);
  const isUsual = (font: string): boolean =>
    mains.filter((other) => other === font).length > mains.length / 4;
  const steps = lines
    .map((line, at) => (isBody(line) ? ((lines[at + 1]?.baseline ?? 0) - line.baseline) / size : 0))
    .filter((step) => step > 0.8 && step < 2.7);
  const rounded = (step: number): number => Math.round(step * 20) / 20;
  const leading = commonest(steps, rounded, (step) => 1 / step) ?? 1.2;
  return {
    size,
    fonts: new Set([...mainFont(lines.filter(isBody)), ...mains.filter(isUsual)]),
    leading: steps.length < 4 ? Math.min(leading, 1.5) : leading,
  };
}
