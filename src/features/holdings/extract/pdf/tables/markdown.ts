import { joinLines, type Vocabulary } from "../joining.ts";
import { type Line, type Paragraph, type Table, textOf } from "../layout.ts";
import { withBreaksMended } from "./breaks.ts";
import { isTableCaption } from "./captions.ts";

const DOUBT = "[The columns of this table could not all be told apart. Check its figures in the original.]";

/** The caption, and then the table. */
export function tableMarkdown({ caption, cells, doubtful }: Table, vocabulary: Vocabulary): string {
  const text = (lines: Line[]): string => joinLines(lines, vocabulary).replaceAll("\u00ad", "").trim();
  const rows = withBreaksMended(cells, vocabulary).map((row) =>
    row.map((cell) => text(cell).replace(/[\\|]/g, "\\$&")),
  );
  rows.splice(1, 0, rows[0]?.map(() => "---") ?? []);
  const table = rows.map((row) => `| ${row.join(" | ")} |`).join("\n");
  return [text(caption), doubtful > 0 ? DOUBT : "", table].filter(Boolean).join("\n\n");
}

/** Says so under the caption of a table whose figures could only be read as running text. */
export function withLostTablesNoted(paragraphs: Paragraph[]): Paragraph[] {
  const hasFigures = (line: Line): boolean => {
    const words = line.text.split(/\s/);
    const figures = words.filter((word) => /^\P{L}*\d\P{L}*$/u.test(word)).length;
    return figures > 1 && figures >= 0.4 * words.length;
  };
  return paragraphs.flatMap((paragraph, at): Paragraph[] => {
    const [first] = paragraph.lines;
    if (!first || paragraph.table || !isTableCaption(textOf(paragraph.lines))) return [paragraph];
    const near = paragraphs.slice(Math.max(at - 2, 0), at + 4).filter(({ table }) => !table);
    if (near.flatMap(({ lines }) => lines).filter(hasFigures).length < 2) return [paragraph];
    return [paragraph, { kind: "text", lines: [{ ...first, text: DOUBT }], endsFull: false }];
  });
}
