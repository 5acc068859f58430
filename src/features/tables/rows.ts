import { pointerTo } from "../../base/core/pointer.ts";
import { quotedText } from "../../kernel/disclosure/reading.ts";
import { describeRetraction, retractedWorks, retractionsAt } from "../../kernel/disclosure/retracted.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeWork, referenceTo } from "../../kernel/library/citation.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { textOfWork } from "../../kernel/library/work-names.ts";
import { isWithdrawn, worksOf } from "./definition.ts";
import { type Cell, cellKey, type Definition, EvidenceTables } from "./record.ts";

export interface ShownCell {
  column: string;
  status: Cell["status"];
  /** Only a value that passed the check, or is hers. */
  value: string | null;
  /** What the cell reads, with its mark. */
  text: string;
  note: string | null;
  by: string | null;
  quotations: { text: string; page: string | null; pointer: string }[];
}

export interface Row {
  id: string;
  work: string;
  /** A retraction, or another reason why it is not read. */
  note: string | null;
  cells: ShownCell[];
}

export interface Table {
  name: string;
  columns: string[];
  rows: Row[];
}

/** The text to read, or why there is none. */
export function sourceFor(view: LibraryView, work: Work): Source | string {
  const source = textOfWork(view, work);
  const retraction =
    retractedWorks(view.main).find((one) => one.work.id === work.id) ??
    (source && retractionsAt(view, [pointerTo("doc", source.copy.id)])[0]);
  if (retraction) return describeRetraction(retraction).replace(/^\w+/, (fate) => fate.toUpperCase());
  if (work.about && work.authors.length === 0) return "A reader's note on another work, so it is not read";
  return source ?? "The library has no text of it";
}

export function cellAt(view: LibraryView, work: string, column: string): (Cell & { by?: string }) | null {
  const { cells, corrections } = view.state.of(EvidenceTables);
  const hers = corrections.get(cellKey(work, column));
  return hers?.value && !isWithdrawn(view, hers) ? hers : cells.get(cellKey(work, column));
}

/** The table as it stands now. Quotations and pages come from the held texts. */
export function tableOf(view: LibraryView, definition: Definition): Table {
  const { name, columns } = definition;
  const rows = worksOf(view, definition).map((work): Row => {
    const source = sourceFor(view, work);
    const cells = columns.map((column) => shown(view, column, cellAt(view, work.id, column)));
    const isReported = view.main.filesOf(work.id).some(({ flags }) => flags.includes("retracted"));
    const note =
      typeof source === "string" ? source : isReported ? "RETRACTED, as Crossref or arXiv reports" : null;
    return { id: work.id, work: describeWork(work), note, cells };
  });
  return { name, columns, rows };
}

function shown(view: LibraryView, column: string, cell: ReturnType<typeof cellAt>): ShownCell {
  const {
    status = "not-read",
    value = "",
    pointers = [],
    note = null,
    binding = null,
    by = binding,
  } = cell ?? {};
  const quotations = pointers.map((pointer) => {
    return { text: quotedText(view, pointer), page: referenceTo(view, pointer).page, pointer };
  });
  const texts: Record<Cell["status"], string> = {
    quoted: value,
    corrected: `${value} (corrected by ${by})`,
    unverified: "unverified",
    "not-reported": "not reported",
    "not-found": "not found",
    "not-read": "not read",
    "by-rules": `chosen by plain rules: “${quotations[0]?.text}”`,
  };
  const [lost] = retractionsAt(view, pointers);
  const text = lost ? `${texts[status]} (from a ${lost.fate} source)` : texts[status];
  const why = status === "unverified" ? `The model said “${value}”. ${note}` : note;
  const isSound = status === "corrected" || (status === "quoted" && !lost);
  return { column, status, value: isSound ? value : null, text, note: why, by, quotations };
}
