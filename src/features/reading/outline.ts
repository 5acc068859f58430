import { type Block, blocksOf } from "../../base/core/blocks.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { printedPage } from "../../base/core/printed-pages.ts";
import { excerptsAt } from "../../base/core/ranges.ts";
import { READERS_NOTE } from "../../base/core/readers-notes.ts";
import type { Span } from "../../base/core/span.ts";
import { type Passage, passagesOf } from "../../kernel/search/passages.ts";
import { type Exhibit, exhibitsOf, type Line } from "./exhibits.ts";
import { type Section, sectionsOf } from "./sections.ts";

const FRONT_MATTER = /^---\n[\s\S]*?\n---\n+/;
export const PAGE_MARK = /^<!-- page (\d{1,9}) -->[ \t]*$/gm;

export interface Page extends Span {
  /** As printed. */
  label: string;
  /** Counted from the start of the file. */
  sheet: number;
  /** Where its mark ends. */
  opening: number;
}

/** Where everything is in an access copy. */
export interface Outline {
  /** All but the front matter. */
  body: Span;
  pages: Page[];
  passages: Passage[];
  sections: Section[];
  tables: Exhibit[];
  figures: Exhibit[];
}

export function outlineOf(copy: string): Outline {
  const from = FRONT_MATTER.exec(copy)?.[0].length ?? 0;
  const body = bodyOf(copy);
  const lines = linesOf(
    copy,
    blocksOf(copy).filter((block) => block.from >= from),
  );
  return {
    body,
    pages: pagesIn(copy),
    passages: passagesOf(copy),
    sections: sectionsOf(lines, body),
    ...exhibitsOf(lines),
  };
}

/** The sections alone, which takes less time than the whole outline. */
export function sectionsIn(copy: string): Section[] {
  const from = FRONT_MATTER.exec(copy)?.[0].length ?? 0;
  const headings = blocksOf(copy).filter((block) => block.from >= from && block.kind === "heading");
  return sectionsOf(linesOf(copy, headings), bodyOf(copy));
}

export function bodyOf(copy: string): Span {
  return { start: Buffer.byteLength(FRONT_MATTER.exec(copy)?.[0] ?? ""), end: Buffer.byteLength(copy) };
}

export function pagesIn(copy: string): Page[] {
  const bytes = Buffer.from(copy);
  const marks = [...copy.matchAll(PAGE_MARK)];
  const spans = excerptsAt(
    copy,
    marks.map(({ index, 0: mark }) => ({ from: index, to: index + mark.length })),
  );
  return spans.map(({ start, end }, place): Page => {
    const sheet = Number(marks[place]?.[1]);
    return {
      label: printedPage(bytes, sheet),
      sheet,
      start,
      opening: end,
      end: spans[place + 1]?.start ?? bytes.length,
    };
  });
}

export function pageAt({ pages }: Pick<Outline, "pages">, offset: number): Page | undefined {
  return pages.findLast(({ start }) => start <= offset);
}

/** Each block with the marks that open and close it. What she wrote in the margin is no part of the work's structure. */
function linesOf(copy: string, blocks: Block[]): Line[] {
  const whole = blocks.map(({ from, to }) => {
    const end = copy.indexOf("\n", to);
    return { from: copy.lastIndexOf("\n", from - 1) + 1, to: end < 0 ? copy.length : end };
  });
  let isHers = false;
  return excerptsAt(copy, whole).flatMap(({ start, end, text }, place) => {
    const { kind = "prose", level = 0, from = 0, to = 0 } = blocks[place] ?? {};
    const opensPage = copy.slice(whole[place - 1]?.to, whole[place]?.from).includes("<!-- page ");
    isHers = text.startsWith(READERS_NOTE) || (isHers && !opensPage);
    const words = copy.slice(from, Math.min(to, from + 300));
    const isMarkedUp = kind === "heading" || /^(?:\*\*|__|[*_]\w+[^*_]*[*_])/.test(words);
    return isHers ? [] : { start, end, kind, level, opensPage, words: isMarkedUp ? plainText(words) : words };
  });
}
