/** What an outside catalogue says of a work. */
export interface Listing {
  title: string | null;
  authors: string[];
  year: number | null;
  /** Crossref's word for its kind, such as `journal-article`. */
  type: string | null;
  retracted: boolean;
}

/** `unlisted` is an answer: the catalogue has no such work. `failed` is the lack of one. */
export type Found = Listing | "unlisted" | "failed";
