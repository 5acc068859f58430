import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import type { LibraryView } from "./view.ts";

const LONGEST_CAPTION = 1000;
/** A caption, or the reader's doubt about the columns, which stands under it. */
const ABOVE_A_TABLE = /^\W*(?:tab(?:le|\.|el+[ae]|la)|The columns of this table)|^表/i;

/**
 * A row means nothing without its table's caption and column heads. This points to those that lie before a passage.
 * Null unless the passage begins in a table.
 */
export function tableHeadsOf({ state }: LibraryView, pointer: string): string | null {
  const { kind, id, span } = parsePointer(pointer);
  const bytes = kind === "doc" && span ? state.texts.bytes(pointerTo("doc", id)) : null;
  if (!bytes || !span) return null;
  const lineAt = (offset: number): number => (offset < 1 ? 0 : bytes.lastIndexOf("\n", offset - 1) + 1);
  const isRow = (line: number): boolean => /^ {0,3}\|/.test(bytes.toString("latin1", line, line + 4));
  const own = lineAt(span.start);
  if (!isRow(own)) return null;
  let top = own;
  while (top > 0 && isRow(lineAt(top - 1))) top = lineAt(top - 1);
  const rule = bytes.indexOf("\n", top) + 1;
  const hasHeads = /^[-|: \t]+\r?$/.test(bytes.toString("latin1", rule, bytes.indexOf("\n", rule)));
  let start = top;
  for (let above = 0; above < 2 && start > 2; above++) {
    const opening = bytes.lastIndexOf("\n\n", start - 3) + 2;
    if (start - opening > LONGEST_CAPTION || !ABOVE_A_TABLE.test(bytes.toString("utf8", opening, start)))
      break;
    start = opening;
  }
  const end = hasHeads && top < own ? rule : top;
  return start < end ? pointerTo("doc", id, { start, end }) : null;
}
