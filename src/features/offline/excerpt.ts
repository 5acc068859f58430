import { blocksOf } from "../../base/core/blocks.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { excerptsAt } from "../../base/core/ranges.ts";
import { overlaps, type Span } from "../../base/core/span.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { pageAt } from "../reading/outline.ts";
import type { Stretch } from "../reading/stretch.ts";

const EMPHASIS = /(?<![\p{L}\p{N}*\\])(\*{1,3})(?=[^\s*])([^*]+?)(?<=[^\s\\])\1(?![*\p{L}\p{N}])/gu;

export interface Paragraph {
  /** Inert Markdown. */
  text: string;
  pointer: string;
  kind: "heading" | "table" | "prose";
}

/** A stretch as headings, paragraphs and tables. None runs over a page, so each is cited with its own. */
export function paragraphsOf(view: LibraryView, { source, bytes, span, outline }: Stretch): Paragraph[] {
  const copy = bytes.toString();
  const reading = Reading.at(view, pointerTo("doc", source.copy.id));
  const blocks = blocksOf(copy);
  const runs: (Span & { kind: Paragraph["kind"]; lines: string[]; isHeaded: boolean })[] = [];
  for (const [at, block] of excerptsAt(copy, blocks).entries()) {
    if (!overlaps(block, span)) continue;
    const own = { start: Math.max(block.start, span.start), end: Math.min(block.end, span.end) };
    const line = reading.text(own);
    if (line === "" || /^<!-- page \d+ -->$/.test(line)) continue;
    const found = blocks[at]?.kind ?? "prose";
    const kind = found === "heading" ? found : found.endsWith("row") ? "table" : "prose";
    const last = runs.at(-1);
    if (
      found === "row" &&
      last?.kind === "table" &&
      pageAt(outline, last.start) === pageAt(outline, own.start)
    ) {
      last.lines.push(line);
      last.end = own.end;
    } else runs.push({ ...own, kind, lines: [line], isHeaded: found === "header-row" });
  }
  return runs.map(({ start, end, kind, lines, isHeaded }) => ({
    kind,
    pointer: reading.pointer({ start, end }),
    text: kind === "table" ? tableOf(lines, isHeaded) : inert(lines.join(" ")),
  }));
}

function tableOf(lines: string[], isHeaded: boolean): string {
  const rows = lines.map((line) => line.split(/(?<!\\)\|/).map(inert));
  const columns = Array.from({ length: Math.max(...rows.map(({ length }) => length)) });
  return [(isHeaded && rows.shift()) || [], columns.map(() => "---"), ...rows]
    .map((cells) => `| ${columns.map((_, at) => cells[at] ?? "").join(" | ")} |`)
    .join("\n");
}

/** A star that is no emphasis marks significance, and stays. An address does not become a link. */
function inert(markdown: string): string {
  const words = plainText(markdown.replace(EMPHASIS, "$2").replace(/(?<!\\)\*/g, "\\*"));
  return plain(words).replace(/(?<=https?|\bdoc):(?=\S)|(?<=www)\./gi, "\\$&");
}
