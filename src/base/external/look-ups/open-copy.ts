import { z } from "zod";
import type { CslRecord } from "../../citations/csl.ts";

/** The best first. */
export const VERSIONS = ["published", "accepted", "preprint"] as const;
export type Version = (typeof VERSIONS)[number];

/** Where a service says that a work can be read for free. It may be the file, or a page that links to it. */
export interface OpenCopy {
  url: string;
  /** Null where the service does not say. */
  version: Version | null;
  /** Set when Carrel made the address itself, on a server that the machine's owner named. */
  mirror?: string | undefined;
}

/** What a service knows of one work. */
export interface Located {
  record: CslRecord;
  retracted: boolean;
  copies: OpenCopy[];
}

/** The first results of a search, and how many there are in all. */
export interface Results {
  total: number;
  works: Located[];
}

const VERSION_NAMES = new Map<string | undefined, Version>([
  ["publishedVersion", "published"],
  ["acceptedVersion", "accepted"],
  ["submittedVersion", "preprint"],
]);

/** From the words that Unpaywall and OpenAlex share. */
export function copyAt(url: string | undefined, version: string | undefined): OpenCopy[] {
  return url ? [{ url, version: VERSION_NAMES.get(version) ?? null }] : [];
}

/** A field that may be absent, null or malformed, without the rest of the reply being lost. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}
export const Text = maybe(z.string());

/** Without the fields that are not known. */
export function known(record: CslRecord): CslRecord {
  return Object.fromEntries(
    Object.entries(record).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)),
  );
}

/** From `2019`, `2019-04-02` or `2019/04`. */
export function issuedOn(date: string | undefined): CslRecord["issued"] {
  const parts = /^([12]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?/.exec(date ?? "");
  return parts ? { "date-parts": [parts.slice(1).flatMap((part) => Number(part) || [])] } : undefined;
}

export function pageRange(first: string | undefined, last: string | undefined): string | undefined {
  return first && last && first !== last ? `${first}-${last}` : first;
}
