import { z } from "zod";

/** Citation Style Language records, the form in which Zotero, Crossref and pandoc describe a work. */

/** A person has a `family` name. An institution is one `literal` name. */
export const CslName = z.object({
  family: z.string().optional(),
  given: z.string().optional(),
  "dropping-particle": z.string().optional(),
  "non-dropping-particle": z.string().optional(),
  suffix: z.string().optional(),
  literal: z.string().optional(),
});
export type CslName = z.infer<typeof CslName>;

export const CslDate = z.object({
  /** One date, or the two ends of a range, each as year, month and day so far as they are known. */
  "date-parts": z.array(z.array(z.int())).optional(),
  season: z.union([z.string(), z.int()]).optional(),
  circa: z.union([z.string(), z.int(), z.boolean()]).optional(),
  literal: z.string().optional(),
  raw: z.string().optional(),
});
export type CslDate = z.infer<typeof CslDate>;

const Text = z.string().optional();

/** The fields that Carrel reads. Any other is kept as it came. */
export const CslRecord = z.looseObject({
  type: Text,
  title: Text,
  author: z.array(CslName).optional(),
  editor: z.array(CslName).optional(),
  issued: CslDate.optional(),
  accessed: CslDate.optional(),
  "container-title": Text,
  volume: Text,
  issue: Text,
  page: Text,
  publisher: Text,
  "publisher-place": Text,
  language: Text,
  abstract: Text,
  note: Text,
  DOI: Text,
  ISBN: Text,
  URL: Text,
});
export type CslRecord = z.infer<typeof CslRecord>;

/** A record under its citation key. */
export type CslItem = CslRecord & { id: string; type: string };
