import { extname } from "node:path";
import { jsonFile, sha256 } from "../core/hash.ts";
import { hashShards } from "../core/shards.ts";
import { hyphenated } from "../core/words.ts";
import {
  type HeldFile,
  type ManifestKind,
  type ManifestRows,
  manifestEntryPath,
} from "../library/manifest.ts";
import type { Holding } from "../record/events/proposals.ts";
import type { Extracted, Unreadable } from "./extract/extraction.ts";
import { type Identifiers, identifiersOf } from "./extract/identifiers.ts";

const STEM_CHARACTERS = 60;

export const NO_IDENTIFIERS: Identifiers = { doi: null, arxiv: null, isbn: null, ssrn: null };

/** A file as it came. `content` is null when it is too large to keep. */
export interface Master {
  name: string;
  sha256: string;
  bytes: number;
  content: Buffer | null;
}

/** Everything that one master adds to `main`. It depends on nothing but the master, so any two proposals agree on it. */
export interface Shelving {
  holding: Holding;
  identifiers: Identifiers;
  files: { path: string; content: Buffer }[];
}

export function shelve(master: Master & { content: Buffer }, extracted: Extracted): Shelving {
  const { name, sha256: id } = master;
  const identifiers = identifiersOf(name, extracted);
  const species = speciesOf(extracted, identifiers);
  const [work = "", expression = ""] = ["work", "expression"].map((kind) =>
    sha256(`${kind} ${id}`).slice(0, 16),
  );
  const { title, authors, year, mediaType, pages, extractor, fields } = extracted;
  const provenance = `---\nmaster: "${id}"\nextractor: ${extractor}\nocr: false\nspecies: ${species}\n---\n\n`;
  const copy = {
    path: storePath("access", master, ".md"),
    content: Buffer.from(provenance + extracted.markdown),
  };
  const path = storePath("masters", master);
  return {
    holding: { sha256: id, name, title, outcome: "shelved", flags: [], reason: null },
    identifiers,
    files: [
      { path, content: master.content },
      copy,
      entry("works", { id: work, title: title ?? name, authors, year, species, ...identifiers }),
      entry("expressions", { id: expression, work, mediaType, pages }),
      entry("files", {
        id,
        expression,
        name,
        path,
        bytes: master.bytes,
        outcome: "shelved",
        flags: [],
        reason: null,
        fields,
      }),
      entry("copies", { id: sha256(copy.content), master: id, path: copy.path, extractor }),
    ],
  };
}

export function quarantine(master: Master, { flag, reason }: Unreadable): Shelving {
  const { name, sha256: id, bytes, content } = master;
  const path = storePath("quarantine", master);
  const outcome = { outcome: "quarantined" as const, flags: [flag], reason };
  const file: HeldFile = {
    id,
    expression: null,
    name,
    path: content ? path : null,
    bytes,
    ...outcome,
    fields: {},
  };
  return {
    holding: { sha256: id, name, title: null, ...outcome },
    identifiers: NO_IDENTIFIERS,
    files: [...(content ? [{ path, content }] : []), entry("files", file)],
  };
}

/** Only what the file plainly shows itself to be. */
function speciesOf({ pages }: Extracted, { doi, arxiv, isbn, ssrn }: Identifiers): string {
  if (isbn) return "book";
  if (arxiv || ssrn) return "preprint";
  return doi ? "paper" : pages === null ? "note" : "document";
}

/** A name that a person can recognise and that every file system takes. The original is in the manifest. */
function storePath(folder: string, { name, sha256: id }: Master, extension?: string): string {
  const own = /^\.[a-z0-9]{1,8}$/i.test(extname(name)) ? extname(name) : "";
  const words = hyphenated(name.slice(0, name.length - own.length)).match(/[a-z0-9]+/g) ?? [];
  const stem = [id.slice(0, 12), ...words].join("-").slice(0, STEM_CHARACTERS).replace(/-$/, "");
  return `store/${folder}/${hashShards(id, 1)}/${stem}${extension ?? own.toLowerCase()}`;
}

function entry<Kind extends ManifestKind>(
  kind: Kind,
  row: ManifestRows[Kind],
): { path: string; content: Buffer } {
  return { path: manifestEntryPath(kind, row.id), content: jsonFile(row) };
}
