import { type Block, blocksOf } from "../../base/core/blocks.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { excerptsAt, type Range } from "../../base/core/ranges.ts";
import { READERS_NOTE } from "../../base/core/readers-notes.ts";
import { sentencesIn } from "../../base/core/sentences.ts";
import { type Excerpt, firstBytes } from "../../base/core/span.ts";
import { isBibliographyTitle, mayBeReferences, readsAsReferences } from "./bibliography.ts";

export interface Passage extends Excerpt {
  page: number | null;
  /** The nearest heading above, which is not part of `text`. */
  heading: string | null;
  /** That heading's level, from 1 to 6. It is 0 when there is none. */
  level: number;
  /** A `table` is mostly rows. A `heading` has nothing under it. */
  form: "prose" | "table" | "heading";
  /** Whether it lies in a bibliography. */
  references: boolean;
}

const BYTES = { least: 400, most: 1200, heading: 300 };
const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(?:[\s\S]*?\n)??---[ \t]*(?:\r?\n|$)/;
const PAGE_MARK = /^<!-- page (\d{1,9}) -->[ \t]*$/gm;

/** The blocks between one page mark or heading and the next. */
interface Run extends Pick<Passage, "page" | "heading" | "level"> {
  blocks: Block[];
  bibliography: boolean;
}

/** Cuts an access copy into runs of whole sentences, the units of search and citation. */
export function passagesOf(accessCopy: string): Passage[] {
  const start = FRONT_MATTER.exec(accessCopy)?.[0].length ?? 0;
  const placed = runsOf(accessCopy, start).flatMap((run) =>
    pack(accessCopy, run.blocks).map((range) => ({ ...range, run, form: formOf(range, run.blocks) })),
  );
  return excerptsAt(accessCopy, placed).map((excerpt, i) => {
    const { page = null, heading = null, level = 0, bibliography = false } = placed[i]?.run ?? {};
    // In a PDF, tables and appendices often follow the bibliography under no heading of their own.
    const listed = bibliography && (page === null || mayBeReferences(excerpt.text));
    const references = listed || (page !== null && readsAsReferences(excerpt.text));
    return { ...excerpt, page, heading, level, form: placed[i]?.form ?? "prose", references };
  });
}

function formOf({ from, to }: Range, blocks: Block[]): Passage["form"] {
  if (blocks.length === 1 && blocks[0]?.kind === "heading") return "heading";
  const rows = blocks.filter((block) => block.kind.endsWith("row") && block.from >= from && block.to <= to);
  return rows.reduce((sum, row) => sum + row.to - row.from, 0) > (to - from) / 2 ? "table" : "prose";
}

function pagesOf(text: string, start: number): (Range & Pick<Passage, "page">)[] {
  const marks = [...text.matchAll(PAGE_MARK)].filter((mark) => mark.index >= start);
  return [null, ...marks].map((mark, i) => ({
    page: mark ? Number(mark[1]) : null,
    from: mark ? mark.index + mark[0].length : start,
    to: marks[i]?.index ?? text.length,
  }));
}

function runsOf(text: string, start: number): Run[] {
  const runs: Run[] = [];
  let heading: string | null = null;
  let level = 0;
  let bibliographyLevel = 0;
  const isNote = /^extractor: "?markdown\//m.test(text.slice(0, start));

  for (const { page, from, to } of pagesOf(text, start)) {
    const begin = (blocks: Block[]): unknown =>
      runs.push({ page, heading, level, blocks, bibliography: bibliographyLevel > 0 });
    begin([]);
    const blocks = blocksOf(text.slice(from, to), isNote);
    for (const [i, found] of blocks.entries()) {
      const block = { ...found, from: from + found.from, to: from + found.to };
      const line = text.slice(block.from, block.to);
      const opensBibliography = /heading|prose/.test(block.kind) && isBibliographyTitle(line);
      if (block.kind !== "heading" && !opensBibliography) {
        runs.at(-1)?.blocks.push(block);
        continue;
      }
      // Her note is a passage apart, and the authors' section goes on overleaf.
      if (page !== null && text.startsWith(READERS_NOTE, block.from - block.level - 1)) {
        runs.push({ page, heading: line, level: block.level, blocks: [], bibliography: false });
        continue;
      }
      if (opensBibliography) bibliographyLevel = block.level || 6;
      else if (block.level <= bibliographyLevel || page !== null) bibliographyLevel = 0;
      heading = firstBytes(plainText(line), BYTES.heading);
      level = block.level || level;
      // A heading with nothing under it is its own passage, or its words could never be found.
      const next = blocks[i + 1];
      const bare = next ? next.kind === "heading" : to === text.length;
      begin(bare ? [block] : []);
    }
  }
  return runs;
}

/** Fills passages evenly, and ends them where a paragraph ends when that leaves both sides long enough. */
function pack(text: string, blocks: Block[]): Range[] {
  const paragraphs = blocks.map((block) => sentencesIn(text, block));
  const ranges = paragraphs.flatMap((sentences) =>
    sentences.map((range, i) => ({ ...range, opens: i === 0 })),
  );
  const spans = excerptsAt(text.slice(ranges[0]?.from, ranges.at(-1)?.to), shifted(ranges));
  const last = spans.at(-1)?.end ?? 0;
  const passages: Range[] = [];
  let start = 0;

  for (const [i, { from, to, opens }] of ranges.entries()) {
    const span = spans[i] ?? { start, end: start };
    const current = passages.at(-1);
    const remaining = last - start;
    const share = remaining / Math.ceil(remaining / BYTES.most);
    const filled = (spans[i - 1]?.end ?? 0) - start;
    const goodEnd = filled >= (opens ? BYTES.least * 1.5 : share - 100) && remaining > BYTES.most;
    if (current && span.end - start <= BYTES.most && !(goodEnd && last - span.start >= BYTES.least)) {
      current.to = to;
    } else {
      passages.push({ from, to });
      start = span.start;
    }
  }
  return passages;
}

function shifted(ranges: Range[]): Range[] {
  const origin = ranges[0]?.from ?? 0;
  return ranges.map(({ from, to }) => ({ from: from - origin, to: to - origin }));
}
