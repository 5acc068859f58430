import { sha256 } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import type { Library } from "../../../kernel/library/library.ts";
import {
  type ManifestRows,
  manifestEntryPath,
  readManifestEntry,
  type Work,
} from "../../../kernel/library/manifest.ts";
import type { Item } from "../../../kernel/record/rows.ts";
import { IMPORTED } from "../entries/entry.ts";
import { KnownWorks } from "../entries/known-works.ts";
import type { Master } from "./master.ts";
import type { Described } from "./shelf-marks.ts";
import { isPublished, lastingIdsOf, looksLikeVersion, surnamesOf } from "./versions.ts";

export function shortId(text: string): string {
  return sha256(text).slice(0, 16);
}

export function waitingFiles({ state }: Library): Item[] {
  const open = state.proposals.where("status", "open");
  return open.flatMap(({ number }) => state.waitingIn(number)).filter(({ holding }) => holding);
}

/** Once its published form is held, a preprint is cited as that. */
export function asPublished(work: Work, published: Described, now: Date): ManifestRows["corrections"] {
  const { doi, species, title, year } = published;
  return {
    id: shortId(`published ${work.id} ${doi} ${timestamp(now)}`),
    work: work.id,
    time: timestamp(now),
    reason: "Its published form was added",
    fields: { doi: doi?.toLowerCase() ?? null, species, title: title ?? work.title, year: year ?? work.year },
    ...(published.csl && { csl: published.csl }),
    // Those of the preprint's server.
    cleared: ["publisher", "number"].filter((field) => work.csl?.[field] && !published.csl?.[field]),
    source: published.describedBy,
  };
}

/** `shared` says that another file, held or proposed, is of the same work, and `isVersion` that it has not the same DOI. */
export interface Placed {
  work: Work;
  /** It is the text of a work that a catalogue described. */
  isAttached?: true;
  shared: boolean;
  isVersion: boolean;
}

/** Finds the work that each file of a batch belongs to. A title alone joins no files: titles recur. */
export class Works {
  private readonly library: Library;
  private readonly inBatch = new Map<string, Work>();
  private readonly waiting = new Map<string, Item>();
  /** The ids of the preprints whose published form is in this batch. */
  private readonly published = new Set<string>();
  /** Under their lasting identifiers and their authors' surnames. Null until a file needs it. */
  private candidates: Map<string, Work[]> | null = null;

  private everyWork: Promise<KnownWorks> | null = null;

  constructor(library: Library) {
    this.library = library;
    for (const item of waitingFiles(library)) {
      const doi = item.holding?.work && item.holding.identifiers?.doi?.toLowerCase();
      if (doi && !this.waiting.has(doi)) this.waiting.set(doi, item);
    }
  }

  known(): Promise<KnownWorks> {
    this.everyWork ??= KnownWorks.of(this.library);
    return this.everyWork;
  }

  /** The entry that this file is the text of. One that is held, and has a file, is joined like any work. */
  private async entryOf(work: Work, byIdOnly: boolean): Promise<Placed | null> {
    if (!work.isbn && lastingIdsOf(work).length + work.authors.length === 0) return null;
    const known = await this.known();
    const entry = [...known.identified(work), ...(byIdOnly ? [] : known.described(work))].find(
      ({ row, hasFile, isHeld }) => !hasFile || (!isHeld && row.describedBy === IMPORTED),
    );
    if (!entry) return null;
    return { work: entry.row, shared: true, isVersion: false, isAttached: true };
  }

  /** `isWritten`: it is Markdown or plain text, which only an identifier joins to anything. */
  async of(master: Master, identity: Described, isWritten: boolean): Promise<Placed> {
    const { authors, year, species, arxiv, isbn, ssrn, describedBy, about } = identity;
    const title = identity.title ?? master.name;
    const doi = identity.doi?.toLowerCase() ?? null;
    const id = doi ? this.idFor(doi) : shortId(`work ${master.sha256}`);
    const work = {
      id,
      title,
      authors,
      year,
      species,
      doi,
      arxiv,
      isbn,
      ssrn,
      describedBy,
      ...(about && { about }),
      ...(identity.csl && { csl: identity.csl }),
    };
    const byIdOnly = isWritten || describedBy === "model";
    const entry = await this.entryOf(work, byIdOnly);
    if (entry) return entry;
    const known =
      doi &&
      (this.library.main.workWithDoi(doi) ??
        this.inBatch.get(doi) ??
        (await this.proposed(this.waiting.get(doi), master)));
    if (known) return { work: known, shared: true, isVersion: false };
    const earlier = await this.versionOf(work, master, byIdOnly);
    if (doi) this.inBatch.set(doi, earlier ?? work);
    return { work: earlier ?? work, shared: earlier !== null, isVersion: earlier !== null };
  }

  /** The work of which this is another version. Either way, later files of the batch are compared with it. */
  private async versionOf(work: Work, master: Master, byIdOnly: boolean): Promise<Work | null> {
    const ids = lastingIdsOf(work);
    const names = byIdOnly ? [] : surnamesOf(work);
    if (ids.length + names.length === 0) return null;
    this.candidates ??= await this.gathered(master);
    const under = (keys: string[]): Work[] => keys.flatMap((key) => this.candidates?.get(key) ?? []);
    const found =
      under(ids)[0] ??
      under(names).find((other) => !this.isTaken(other, work) && looksLikeVersion(work, other));
    if (found && isPublished(work)) this.published.add(found.id);
    file(this.candidates, [...ids, ...names], found ?? work);
    return found ?? null;
  }

  /** A preprint has one published form. */
  private isTaken(preprint: Work, newcomer: Work): boolean {
    return isPublished(newcomer) && this.published.has(preprint.id);
  }

  private async gathered(master: Master): Promise<Map<string, Work[]>> {
    const works = this.library.main.works();
    for (const item of waitingFiles(this.library)) {
      const work = await this.proposed(item, master);
      if (work) works.push(work);
    }
    const candidates = new Map<string, Work[]>();
    for (const work of works) file(candidates, [...lastingIdsOf(work), ...surnamesOf(work)], work);
    return candidates;
  }

  /** The very entry that is waiting is proposed again, so that the two proposals merge in either order. */
  private async proposed(item: Item | undefined, master: Master): Promise<Work | null> {
    const { holding, files } = item ?? {};
    if (!holding?.work || holding.sha256 === master.sha256) return null;
    const id = holding.work;
    const oid = files?.find(({ path }) => path === manifestEntryPath("works", id))?.oid;
    if (!oid) return null;
    return readManifestEntry({ kind: "works", id }, await this.library.repository.readBlob(oid));
  }

  /** The DOI's own id is taken when a work was catalogued under that DOI by mistake, and corrected since. */
  private idFor(doi: string): string {
    let id = shortId(`work ${doi}`);
    while (this.library.main.manifest.works.get(id)) id = shortId(`work ${id}`);
    return id;
  }
}

function file(candidates: Map<string, Work[]>, keys: string[], work: Work): void {
  for (const key of keys) candidates.get(key)?.push(work) ?? candidates.set(key, [work]);
}
