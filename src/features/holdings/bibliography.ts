import { writeBibtex } from "../../base/citations/bibtex.ts";
import { type Cited, cslOf } from "../../kernel/library/catalogue.ts";

export function bibtexOf(works: Cited[]): Promise<string> {
  return writeBibtex(
    cslOf(works).map((item, at) => {
      const eprint = works[at]?.arxiv;
      return eprint ? { ...item, custom: { eprint, archiveprefix: "arXiv", ...(item.custom ?? {}) } } : item;
    }),
  );
}
