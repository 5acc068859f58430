import { sha256 } from "../../../base/core/hash.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { manifestEntryPath, readManifestEntry, type Work } from "../../../kernel/library/manifest.ts";
import type { Item } from "../../../kernel/record/rows.ts";
import type { Master } from "./master.ts";
import type { Described } from "./shelf-marks.ts";

export function shortId(text: string): string {
  return sha256(text).slice(0, 16);
}

export function waitingFiles({ state }: Library): Item[] {
  const open = state.proposals.where("status", "open");
  return open.flatMap(({ number }) => state.waitingIn(number)).filter(({ holding }) => holding);
}

/** Finds the work that each file of a batch belongs to. Only a DOI joins two files: titles recur. */
export class Works {
  private readonly library: Library;
  private readonly inBatch = new Map<string, Work>();
  private readonly waiting = new Map<string, Item>();

  constructor(library: Library) {
    this.library = library;
    for (const item of waitingFiles(library)) {
      const doi = item.holding?.work && item.holding.identifiers?.doi?.toLowerCase();
      if (doi && !this.waiting.has(doi)) this.waiting.set(doi, item);
    }
  }

  /** `shared` says that another file, held or proposed, is of the same work. */
  async of(master: Master, identity: Described): Promise<{ work: Work; shared: boolean }> {
    const { authors, year, species, arxiv, isbn, ssrn, describedBy } = identity;
    const title = identity.title ?? master.name;
    const doi = identity.doi?.toLowerCase() ?? null;
    const known =
      doi &&
      (this.library.main.workWithDoi(doi) ?? this.inBatch.get(doi) ?? (await this.proposed(doi, master)));
    if (known) return { work: known, shared: true };
    const id = doi ? this.idFor(doi) : shortId(`work ${master.sha256}`);
    const work = { id, title, authors, year, species, doi, arxiv, isbn, ssrn, describedBy };
    if (doi) this.inBatch.set(doi, work);
    return { work, shared: false };
  }

  /** The very entry that is waiting is proposed again, so that the two proposals merge in either order. */
  private async proposed(doi: string, master: Master): Promise<Work | null> {
    const { holding, files } = this.waiting.get(doi) ?? {};
    if (!holding?.work || holding.sha256 === master.sha256) return null;
    const id = holding.work;
    const oid = files?.find(({ path }) => path === manifestEntryPath("works", id))?.oid;
    return oid ? readManifestEntry({ kind: "works", id }, await this.library.repository.readBlob(oid)) : null;
  }

  /** The DOI's own id is taken when a work was catalogued under that DOI by mistake, and corrected since. */
  private idFor(doi: string): string {
    let id = shortId(`work ${doi}`);
    while (this.library.main.manifest.works.get(id)) id = shortId(`work ${id}`);
    return id;
  }
}
