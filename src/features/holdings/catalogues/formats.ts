import { decodeText } from "../../../base/core/decode.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import type { Arrival } from "../intake/gather.ts";
import { readMaster } from "../intake/master.ts";
import { BadEntry, type Piece, type Read, readPieces } from "./written.ts";

interface Format {
  /** The endings under which a file is always taken for it. */
  named: RegExp;
  /** What shows it in a file of another name. It is tried on the start of the file. */
  sign: RegExp;
  reader(): Promise<{ piecesOf(text: string): Iterable<Piece> }>;
}

const FORMATS: Format[] = [
  {
    named: /\.bib(?:tex|latex)?$/i,
    sign: /^(?:\s*%.*\n)*\s*@[a-z]+ *[{(][^\n=]*[,=]/i,
    reader: () => import("./bibtex.ts"),
  },
  {
    named: /\.ris$/i,
    sign: /^(?:[\w -]+:.*\n|[ \t]*\n){0,12}TY {1,2}- \w+ *\n\s*\w\w {1,2}- /,
    reader: () => import("./ris.ts"),
  },
  {
    named: /\.csl\.?json$/i,
    sign: /^(?:(?:\/\/|```)[^\n]*\n)*\s*(?:\{\s*"items"\s*:\s*)?\[?\s*\{(?=.*"type"\s*:\s*"[a-z_-]+")(?=.*"(?:date-parts|family|container-title|citation-key)"\s*:|.*zotero\.org\\?\/)/s,
    reader: () => import("./csl-json.ts"),
  },
  {
    named: /(?!)/,
    sign: /<rdf:RDF[^>]*zotero\.org\/namespaces\/export/,
    reader: () => import("./zotero-rdf.ts"),
  },
];
const MAY_BE_ONE = /\.(?:bib|bibtex|biblatex|ris|json|csljson|rdf|txt)$/i;
const START_CHARACTERS = 20_000;
const IN_PARTS = "Export it in parts, such as one collection at a time.";
const TOO_MANY = `A catalogue may have ${LIMITS.catalogueEntries.toLocaleString("en")} entries, and this has more. ${IN_PARTS}`;
const ABSOLUTE = /file:\/\/|\b[a-z](?:\\|\$\\backslash\$)?:[/\\]|(?:Users|home)[/\\]/i;

/** Null for a file that is not a catalogue. */
export async function readCatalogue(arrival: Arrival): Promise<(Read & { hasPaths: boolean }) | null> {
  if (!MAY_BE_ONE.test(arrival.name)) return null;
  const named = FORMATS.find((format) => format.named.test(arrival.name));
  const refused = (problem: string) => ({ entries: [], faults: [{ line: null, problem }], hasPaths: true });
  const master = await readMaster(arrival, LIMITS.catalogueBytes);
  if ("readable" in master) return named ? refused(master.reason) : null;
  if (!master.content) {
    const problem = `A catalogue may have ${inMib(LIMITS.catalogueBytes)}, and this has ${inMib(master.bytes)}. ${IN_PARTS}`;
    return !named && !/\.rdf$/i.test(arrival.name) ? null : refused(problem);
  }
  const text =
    decodeText(master.content)
      ?.text.replace(/\r\r?\n?/g, "\n")
      .replaceAll("\ufeff", "") ?? "";
  const format = FORMATS.find(({ sign }) => sign.test(text.slice(0, START_CHARACTERS))) ?? named;
  if (!format) return null;
  const [{ piecesOf }, { noteOf }] = await Promise.all([format.reader(), import("./notes.ts")]);
  try {
    const pieces: Piece[] = [];
    for (const piece of piecesOf(text))
      if (pieces.push(piece) > LIMITS.catalogueEntries) return refused(TOO_MANY);
    if (pieces.length === 0)
      return refused("No entry was found in it. Export it again, as BibTeX, RIS, CSL-JSON or Zotero RDF.");
    const read = readPieces(pieces, noteOf);
    const hasPaths =
      ABSOLUTE.test(text) || read.entries.some(({ paths }) => paths.some((path) => /^[/\\]/.test(path)));
    return { ...read, hasPaths };
  } catch (error) {
    if (error instanceof BadEntry) return refused(error.message);
    throw error;
  }
}
