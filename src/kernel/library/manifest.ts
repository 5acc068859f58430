import { z } from "zod";
import { CslRecord } from "../../base/citations/csl.ts";
import { readJson, Sha256 } from "../../base/core/hash.ts";
import { hashShards } from "../../base/core/shards.ts";
import { Identifiers } from "../record/events/proposals.ts";

/** The catalogue of the holdings. Each thing is one JSON file under manifest/, named by its id. */

const Id = z.string().regex(/^[0-9a-f]{16,64}$/);

const Subject = z.object({
  title: z.string(),
  authors: z.array(z.string()),
  year: z.int().nullable(),
  ...Identifiers.shape,
});

/** One paper, book or note, in whatever version or form. */
export const Work = z.object({
  id: Id,
  title: z.string(),
  authors: z.array(z.string()),
  year: z.int().nullable(),
  species: z.string(),
  ...Identifiers.shape,
  /** Where title, authors and year came from: `file`, `crossref`, `arxiv`, `calibre`, `model` or `person`. */
  describedBy: z.string().optional(),
  /** Set on a reading note: the work that it is about, which may be held now, later or never. */
  about: Subject.optional(),
  /** Her own words for the sets that it belongs to. */
  tags: z.array(z.string()).optional(),
  /** The citation key that she gave it. */
  key: z.string().optional(),
  /** Its full record, where one is known. */
  csl: CslRecord.optional(),
  /** Where a field of the record came from, if not from `describedBy`. Corrections add to it. */
  sources: z.record(z.string(), z.string()).optional(),
});
export type Work = z.infer<typeof Work>;

/** A title as it is shown. A model's is never passed off as the work's own. */
export function titleOf({ title, describedBy }: Pick<Work, "title" | "describedBy">): string {
  return describedBy === "model" ? `${title} (suggested)` : title;
}

/** What was learnt of one file when it was shelved. */
const Identification = {
  /** Which of intake's methods identified it. */
  identifiedBy: z.string().optional(),
  /** Those that this file carries. They may be more than its work was first catalogued with. */
  identifiers: Identifiers.optional(),
};

/** A version, language or format of a work. */
export const Expression = z.object({ id: Id, work: Id, mediaType: z.string(), pages: z.int().nullable() });
export type Expression = z.infer<typeof Expression>;

/** One set of bytes, as it came. Its id is its SHA-256. A quarantined file is no expression of anything. */
export const HeldFile = z.object({
  id: Sha256,
  expression: Id.nullable(),
  name: z.string(),
  /** Null when the file was too large to keep. */
  path: z.string().nullable(),
  bytes: z.int().min(0),
  outcome: z.enum(["shelved", "quarantined"]),
  flags: z.array(z.string()),
  reason: z.string().nullable(),
  /** A note's own front matter. */
  fields: z.record(z.string(), z.unknown()),
  ...Identification,
});
export type HeldFile = z.infer<typeof HeldFile>;

/** The text of a master as Markdown. Its id is its SHA-256, which `doc:` pointers name. */
export const AccessCopy = z.object({
  id: Sha256,
  master: Sha256,
  path: z.string(),
  extractor: z.string(),
  /** The earlier copy of the same master, which a reread put out of use. Pointers to that one still resolve. */
  replaces: Sha256.optional(),
  /** What a reread's reader flagged, since the file's own entry cannot change. */
  flags: z.array(z.string()).optional(),
});
export type AccessCopy = z.infer<typeof AccessCopy>;

/** Another name under which the same bytes came. */
export const Alias = z.object({
  id: Id,
  file: Sha256,
  name: z.string(),
  /** Set when this second copy lies in the store, where a crawl found it. */
  path: z.string().optional(),
});

/** Brings the quarantined file that has the same id into the holdings. Its master stays where it is. */
export const Release = z.object({
  id: Sha256,
  expression: Id,
  time: z.iso.datetime(),
  reason: z.string().min(1),
  flags: z.array(z.string()),
  ...Identification,
});

/** Gives a work one tag, or takes one off, and leaves its others alone. */
export const Retagging = z.object({ tag: z.string().min(1), remove: z.literal(true).optional() });
export type Retagging = z.infer<typeof Retagging>;

/** The manifest only grows, so a work is mended by a new entry. Corrections apply in order of time, then of id. */
export const Correction = z.object({
  id: Id,
  work: Id,
  time: z.iso.datetime(),
  reason: z.string().min(1),
  fields: Work.omit({ id: true }).partial().strict(),
  retag: Retagging.optional(),
  /** The fields of the record that it sets, and no others. Title, authors, year, species, DOI and ISBN follow them. */
  csl: CslRecord.optional(),
  /** The fields of the record that it removes. */
  cleared: z.array(z.string()).optional(),
  /** Where the values came from, as for `describedBy`. Without it, from her. A look-up's never replace hers. */
  source: z.string().optional(),
});

/** Withdraws the work, file or edge that has the same id. It stays readable, and is neither found nor evidence. */
export const Tombstone = z.object({
  id: Id,
  time: z.iso.datetime(),
  reason: z.string().min(1),
  /** Set when `id` is an edge's structural hash, and names nothing in the manifest. */
  edge: z.literal(true).optional(),
  /** The work that supersedes it. */
  successor: Id.optional(),
});

export const MANIFEST_SCHEMAS = {
  works: Work,
  expressions: Expression,
  files: HeldFile,
  copies: AccessCopy,
  aliases: Alias,
  releases: Release,
  corrections: Correction,
  tombstones: Tombstone,
};
export type ManifestKind = keyof typeof MANIFEST_SCHEMAS;
export type ManifestRows = { [Kind in ManifestKind]: z.infer<(typeof MANIFEST_SCHEMAS)[Kind]> };

export function manifestEntryPath(kind: ManifestKind, id: string): string {
  return `manifest/${kind}/${hashShards(id, 1)}/${id}.json`;
}

/** Null for a path outside the manifest, or of a kind that this version does not know. */
export function manifestEntryAt(path: string): { kind: ManifestKind; id: string } | null {
  const [, kind = "", id = ""] = /^manifest\/(\w+)\/\w\w\/(\w+)\.json$/.exec(path) ?? [];
  return Object.hasOwn(MANIFEST_SCHEMAS, kind) ? { kind: kind as ManifestKind, id } : null;
}

/** Null when the file is malformed, or is not the entry that its name says. */
export function readManifestEntry<Kind extends ManifestKind>(
  { kind, id }: { kind: Kind; id: string },
  bytes: Buffer | null,
): ManifestRows[Kind] | null {
  const row = readJson<{ id: string }>(bytes, MANIFEST_SCHEMAS[kind]);
  return row?.id === id ? (row as ManifestRows[Kind]) : null;
}
