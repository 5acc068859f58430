import { CslDate, CslName, CslRecord } from "../../../base/citations/csl.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { flattened } from "../../../base/core/words.ts";
import { type Catalogue, type Entry, IMPORTED } from "../entries/entry.ts";

/** An entry as a catalogue has it, before its files are looked for. */
export interface Written extends Entry {
  paths: string[];
}

export interface Read {
  entries: Written[];
  faults: Catalogue["faults"];
}

/** What a reader takes from one entry. Notes may be HTML. */
export interface Found {
  record: Record<string, unknown>;
  key?: string | undefined;
  tags?: string[];
  notes?: string[];
  paths?: string[];
  marks?: string[];
  isNote?: true;
}

/** One entry of a file, not yet parsed. `read` throws if it is bad. */
export interface Piece {
  line: number;
  name?: string | undefined;
  read(): Found;
}

const KEY_IN_EXTRA = /^(?:citation key|bibtex): *(\S+) *$\n?/im;
const DOI_IN_EXTRA = /^DOI: *(10\.\S+) *$/im;
const ON_A_MACHINE = /^(?:file:|[a-z]:[/\\]|~?\/[^/\s]+\/|\\\\\w)/i;
/** A letter, a case or a statute may have no title. Two of these tell it from others. */
const TELLING = [
  "author",
  "editor",
  "recipient",
  "interviewer",
  "container-title",
  "number",
  "issued",
  "URL",
];
const DEEPEST = 20;
const NOT_THE_WORKS = ["id", "citation-key", "citationKey", "keyword", "annote", "_graph"];

/** A bad entry is named, and stops no other. */
export function readPieces(pieces: Piece[], asMarkdown: (html: string) => string): Read {
  const read: Read = { entries: [], faults: [] };
  for (const { line, name, read: parse } of pieces) {
    try {
      read.entries.push(written(parse(), asMarkdown));
    } catch (error) {
      const why =
        error instanceof BadEntry
          ? error.message
          : "cannot be read. Look for a missing comma, brace or quotation mark";
      read.faults.push({ line, problem: `${name ? `The entry “${name}”` : "This entry"} ${why}.` });
    }
  }
  return read;
}

/** Its message goes on from "This entry". */
export class BadEntry extends Error {}

export const TOO_LONG = `is longer than the limit of ${inMib(LIMITS.entryBytes)}. Shorten it, and add the file again`;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > DEEPEST || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function written(
  { record: given, key, tags = [], notes = [], paths = [], marks = [], isNote }: Found,
  asMarkdown: (html: string) => string,
): Written {
  const record: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(given)) {
    const tidy = NOT_THE_WORKS.includes(field) ? undefined : tidied(field, value);
    if (tidy === undefined) continue;
    if (!isTooDeep(tidy) && CslRecord.safeParse({ [field]: tidy }).success) record[field] = tidy;
    else marks.push(`Its ${field} could not be read, and was left out.`);
  }
  const csl = CslRecord.parse(record);
  if (Buffer.byteLength(JSON.stringify(csl)) > LIMITS.entryBytes) throw new BadEntry(TOO_LONG);
  if (csl.title) csl.title = flattened(csl.title);
  else if (!isNote && !csl.DOI && TELLING.filter((field) => csl[field]).length < 2)
    throw new BadEntry(
      "has no title, and too little else to know it by. Give it one, and add the file again",
    );
  if (csl.type) csl.type = csl.type.normalize("NFKC").toLowerCase().replace(/\.$/, "");
  const extra = csl.note ?? "";
  const doi = /10\.\d{4,9}\/\S+/.exec(csl.DOI ?? "")?.[0] ?? DOI_IN_EXTRA.exec(extra)?.[1];
  if (doi) csl.DOI = doi.replaceAll("\\", "");
  csl.note = extra.replace(KEY_IN_EXTRA, "").trim();
  if (!csl.note) delete csl.note;
  const texts = notes.map((note) => {
    try {
      return /<\/(?:p|div|h\d|li)>|<br ?\/?>/i.test(note) ? asMarkdown(note) : note;
    } catch {
      marks.push("One of its notes is too intricate to be read, and was left out.");
      return "";
    }
  });
  return {
    record: csl,
    key: (KEY_IN_EXTRA.exec(extra)?.[1] ?? key)?.trim() || undefined,
    tags,
    notes: texts.map((note) => note.replace(/file:\/\/[^\s)>]*\//g, "")).filter((note) => note.trim()),
    paths: [...new Set(paths.filter((path) => path.trim() && !/^https?:/i.test(path)).map(pathOf))],
    marks,
    describedBy: IMPORTED,
    ...(isNote && { isNote }),
  };
}

/** Programs write numbers for text, and text for numbers. Undefined for what is empty, or is a path of a machine. */
function tidied(field: string, value: unknown): unknown {
  if (typeof value === "number") return String(value);
  if (typeof value === "string")
    return field !== "title" && ON_A_MACHINE.test(value.trim())
      ? undefined
      : value.normalize().trim() || undefined;
  if (Array.isArray(value)) {
    if (value.every((one) => typeof one === "string") && field !== "categories" && field !== "author")
      return tidied(field, value[0]);
    const names = CslName.array().safeParse(value).data;
    return (
      names?.map((name) =>
        name.family && Object.keys(name).length === 1 && /\s/.test(name.family)
          ? { literal: name.family }
          : name,
      ) ?? value
    );
  }
  if (typeof value !== "object" || value === null) return value ?? undefined;
  if ("date-parts" in value && Array.isArray(value["date-parts"])) {
    const parts = value["date-parts"].map((date) =>
      [date]
        .flat()
        .map(Number)
        .filter((part) => Number.isInteger(part) && part !== 0),
    );
    return parts[0]?.length
      ? (CslDate.safeParse({ ...value, "date-parts": parts }).data ?? value)
      : undefined;
  }
  const kept = Object.entries(value).filter(([, one]) => typeof one !== "string" || !ON_A_MACHINE.test(one));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function pathOf(written: string): string {
  const path = written
    .trim()
    .replace(/^(?:file:\/\/(?:localhost)?(?:\/(?=[a-z]:))?|internal-pdf:\/\/|attachments:)/i, "");
  if (path === written.trim()) return path;
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The words of a list that commas or semicolons part. */
export function listIn(text: unknown): string[] {
  if (typeof text !== "string") return [];
  return text
    .split(text.includes(";") ? ";" : /(?<!\\),/)
    .flatMap((word) => word.replaceAll("\\,", ",").trim() || []);
}

/** Gives the line of each place in a text. The places must be asked for in order. */
export function lineCounter(text: string): (at: number) => number {
  let [line, next] = [1, text.indexOf("\n")];
  return (at) => {
    for (; next >= 0 && next < at; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
}
