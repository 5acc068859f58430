import type { CslRecord } from "../../../base/citations/csl.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { Arrival } from "../intake/gather.ts";

/** The `describedBy` of what came from her own catalogue. */
export const IMPORTED = "import";

/** A work as a catalogue describes it: hers, or a service's. It may come with no file. */
export interface Entry {
  record: CslRecord;
  /** Set when it is no work, but only her `notes`. */
  isNote?: true;
  key?: string | undefined;
  tags?: string[] | undefined;
  /** Her notes on it, as Markdown. */
  notes?: string[] | undefined;
  files?: Arrival[] | undefined;
  /** `import`, or the service that gave the record. A service only fills in what a held work lacks. */
  describedBy: string;
  /** What she should know of it, in whole sentences, such as that its file was not found. */
  marks?: string[] | undefined;
  /** For its files, such as `retracted`. */
  flags?: string[] | undefined;
  /** The held work of which its files are another version, as a paper is of its preprint. */
  versionOf?: Work | undefined;
}

export interface AddedEntry {
  /** The id of the work that it is, or has joined. */
  work: string;
  key: string | null;
  title: string;
  /** `joined`: the work was held or waiting, and the entry adds to it. */
  outcome: "new" | "joined" | "unchanged";
  /** Whether a file of the work is held, or came with the entry. */
  hasText: boolean;
  marks: string[];
}

/** A catalogue file, as it was read. */
export interface Catalogue {
  entries: Entry[];
  /** The entries that could not be read. `line` is null for a fault of the whole file. */
  faults: { line: number | null; problem: string }[];
  /** Whether it names a folder of some machine, which must stay out of the library. */
  hasPaths: boolean;
}

export interface AddedCatalogue extends Pick<Catalogue, "faults"> {
  name: string;
  entries: number;
}
