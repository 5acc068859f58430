import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { hasPrintedPages, printedPage } from "../../base/core/printed-pages.ts";
import { bytesFor } from "../disclosure/withdrawn.ts";
import { referenceTo } from "./citation.ts";
import type { LibraryView } from "./view.ts";

export interface Page {
  sheet: number;
  /** Null where the number that is printed on it is known not to be the sheet's, and is not known itself. */
  printed: string | null;
  /** Nothing shows that the number on it is the sheet's, nor that it is not. */
  isAssumed: boolean;
}

/** Every page on which a passage stands. `range` is the work's pages by the catalogue, such as `417-425`. */
export function pagesAt(view: LibraryView, pointer: string, range: string | undefined): Page[] {
  const first = referenceTo(view, pointer).sheet;
  if (!first) return [];
  const { id, span } = parsePointer(pointer);
  const copy = bytesFor("person", view, pointerTo("doc", id)) ?? Buffer.alloc(0);
  const passage = copy.toString("utf8", span?.start ?? 0, span?.end ?? 0);
  const later = [...passage.matchAll(/<!-- page (\d+) -->(?=\s*\S)/g)].map(([, sheet]) => Number(sheet));
  const isAssumed = !range && !hasPrintedPages(copy);
  return [first, ...later].map((sheet) => ({ sheet, printed: printedOn(copy, sheet, range), isAssumed }));
}

/** A copy gives a sheet its own number where none was read, as on a cover sheet or in a preprint. */
export function printedOn(copy: Buffer, sheet: number, range: string | undefined): string | null {
  const label = printedPage(copy, sheet);
  if (label !== String(sheet)) return label;
  const startsLater = Number(/^[a-z]?(\d+)\s*[-–]/i.exec(range ?? "")?.[1]) > 1;
  const isOffset = [sheet - 1, sheet + 1].some((near) => {
    const printed = near > 0 ? printedPage(copy, near) : "";
    return /^\d+$/.test(printed) && printed !== String(near);
  });
  return startsLater || isOffset ? null : label;
}

/** As `3–4, 9`. */
export function joinedPages(pages: { sheet: number; label: string }[]): string {
  const labels = new Map(
    pages.toSorted((a, b) => a.sheet - b.sheet).map(({ sheet, label }) => [label, sheet]),
  );
  const runs: { from: string; to: string; sheet: number }[] = [];
  for (const [label, sheet] of labels) {
    const last = runs.at(-1);
    if (last?.sheet === sheet - 1) Object.assign(last, { to: label, sheet });
    else runs.push({ from: label, to: label, sheet });
  }
  return runs.map(({ from, to }) => (from === to ? from : `${from}–${to}`)).join(", ");
}
