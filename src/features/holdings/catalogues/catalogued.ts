import type { Catalogue } from "../entries/entry.ts";
import type { Arrival } from "../intake/gather.ts";
import type { Master } from "../intake/master.ts";
import { Attachments } from "./attachments.ts";
import { readCatalogue } from "./formats.ts";

export interface Listed extends Arrival {
  /** Set on a catalogue. Null on a file that has been found not to be one. */
  catalogue?: Catalogue | null;
}

const FAULTS_KEPT = 20;
const OF_A_DOCUMENT =
  "It lies beside a LaTeX document, and was taken for that document's references. To import it, add it by itself.";

/** Reads the catalogues among some files, and puts them first. A file that an entry names goes with that entry. */
export async function catalogued(arrivals: Listed[]): Promise<Listed[]> {
  if (arrivals.every(({ catalogue }) => catalogue !== undefined)) return arrivals;
  const attachments = new Attachments(arrivals);
  const folderOf = ({ folders = [] }: Arrival): string => folders.join("/");
  const withLatex = new Set(arrivals.filter(({ name }) => /\.tex$/i.test(name)).map(folderOf));
  const catalogues = new Map<Arrival, Catalogue>();
  for (const arrival of arrivals) {
    const read = await readCatalogue(arrival);
    if (!read) continue;
    if (folderOf(arrival) && withLatex.has(folderOf(arrival)) && /\.bib$/i.test(arrival.name)) {
      catalogues.set(arrival, {
        entries: [],
        faults: [{ line: null, problem: OF_A_DOCUMENT }],
        hasPaths: read.hasPaths,
      });
      continue;
    }
    const find = attachments.finder(
      arrival,
      read.entries.flatMap(({ paths }) => paths),
    );
    const entries = read.entries.map(({ paths, marks = [], ...entry }) => {
      const found = paths.map(find);
      const files = found.filter((one) => typeof one !== "string");
      return { ...entry, files, marks: [...marks, ...found.filter((one) => typeof one === "string")] };
    });
    catalogues.set(arrival, { ...read, entries });
  }
  const rest = arrivals.filter((arrival) => !catalogues.has(arrival) && !attachments.claimed.has(arrival));
  return [
    ...Array.from(catalogues, ([arrival, catalogue]) => ({ ...arrival, catalogue })),
    ...rest.map((arrival) => ({ ...arrival, catalogue: null })),
  ];
}

/** What is kept of a catalogue that came through the inbox, where nothing is deleted unless the library has it. */
export function leavingNote(
  master: Master,
  { hasPaths, entries, faults }: Catalogue,
): { master: Master; reason: string } {
  const isKept = master.committed || !hasPaths;
  const reason = [
    entries.length > 0 && "This is a catalogue, and its entries were added one by one.",
    isKept ? "It is kept as it came." : "It names folders of your computer, so no copy was kept.",
    ...faults.slice(0, FAULTS_KEPT).map(({ line, problem }) => (line ? `Line ${line}: ${problem}` : problem)),
    faults.length > FAULTS_KEPT && `${faults.length - FAULTS_KEPT} more could not be read.`,
  ];
  return { master: isKept ? master : { ...master, content: null }, reason: reason.filter(Boolean).join(" ") };
}
