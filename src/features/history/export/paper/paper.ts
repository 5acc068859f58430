import type { Cited } from "../../../../kernel/library/catalogue.ts";

/** A conversation or a draft as the writers of Word, LaTeX and pandoc take it. No string in it is markup, but a formula's. */
export interface Paper {
  title: string;
  blocks: Block[];
  /** Just those that it cites. */
  works: Cited[];
}

export interface CiteItem {
  key: string;
  /** As printed, such as `419` or `3, 5–6`. */
  pages?: string | undefined;
  prefix?: string | undefined;
  suffix?: string | undefined;
  /** The sentence names the authors already. */
  named?: boolean | undefined;
}

export interface Cite {
  type: "cite";
  items: CiteItem[];
}

export interface Formula {
  type: "formula";
  tex: string;
  display: boolean;
  mathml: string;
}

export type Inline =
  | { type: "text"; value: string }
  | { type: "code"; value: string }
  | { type: "emphasis" | "strong" | "delete"; children: Inline[] }
  | { type: "link"; url: string; children: Inline[] }
  | { type: "break" }
  | { type: "note"; blocks: Block[] }
  | Formula
  | Cite;

export interface Table {
  type: "table";
  align: ("left" | "center" | "right")[];
  /** The first is the header. Each has a cell for every column. */
  rows: Inline[][][];
}

export type Block =
  | { type: "paragraph"; children: Inline[] }
  | { type: "heading"; depth: number; children: Inline[] }
  | { type: "list"; start: number | null; items: Block[][] }
  | { type: "quote"; blocks: Block[] }
  | { type: "code"; value: string }
  | { type: "rule" }
  | Table;

/** Tells her of something that the file does not hold as she might expect. */
export type Warn = (message: string) => void;

export function text(value: string): Inline {
  return { type: "text", value };
}

/** What follows the work in a citation: `pp. 3–4, retracted`. */
export function afterWork({ pages, suffix }: Pick<CiteItem, "pages" | "suffix">): string {
  return [pages && `${/[–,]/.test(pages) ? "pp." : "p."} ${pages}`, suffix].filter(Boolean).join(", ");
}

/** Each column's share of a table's width, by how much it holds. */
export function columnShares({ align, rows }: Table): number[] {
  const size = (inlines: Inline[]): number =>
    inlines.reduce(
      (sum, one) => sum + ("value" in one ? one.value.length : "children" in one ? size(one.children) : 15),
      0,
    );
  const widths = align.map((_, at) => Math.min(45, Math.max(10, ...rows.map((row) => size(row[at] ?? [])))));
  const total = widths.reduce((sum, width) => sum + width, 0);
  return widths.map((width) => width / total);
}
