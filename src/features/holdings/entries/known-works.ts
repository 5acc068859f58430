import { citedWorks } from "../../../kernel/library/catalogue.ts";
import { safeKey } from "../../../kernel/library/citation-keys.ts";
import { isUntitled, withCorrection } from "../../../kernel/library/description.ts";
import type { Library } from "../../../kernel/library/library.ts";
import {
  type ManifestRows,
  manifestEntryAt,
  readManifestEntry,
  type Work,
} from "../../../kernel/library/manifest.ts";
import { folded } from "../extract/sections.ts";
import { lastingIdsOf } from "../intake/versions.ts";
import { agreeBesidesTitle, areRivals, type Description, haveLikeTitles, isWholeBook } from "./same-work.ts";

export type Correction = ManifestRows["corrections"];

/** A work that is held, waiting, or new in this batch. */
export interface Known {
  /** As it was first catalogued. */
  row: Work;
  now: Work;
  /** Those that are held or waiting, in order of time. */
  corrections: Correction[];
  isHeld: boolean;
  hasFile: boolean;
}

/** Keys that differ only in case, or in signs that go out as hyphens, are one key in a manuscript. */
export function keyLabel(key: string): string {
  return `key ${(safeKey(key) || key).toLowerCase()}`;
}

/** Finds the work that a description is of, without a search of the whole catalogue for each. */
export class KnownWorks {
  private readonly library: Library;
  private readonly filed = new Map<string, Known[]>();
  private hasKeys = false;

  private constructor(library: Library) {
    this.library = library;
  }

  static async of(library: Library): Promise<KnownWorks> {
    const { main, state, repository } = library;
    const known = new KnownWorks(library);
    const corrections = new Map<string, Correction[]>();
    const note = (one: Correction): unknown =>
      corrections.get(one.work)?.push(one) ?? corrections.set(one.work, [one]);
    main.manifest.corrections.all().forEach(note);
    const held = new Map(main.manifest.works.all().map((row) => [row.id, row]));
    const rows = new Map(held);
    const withFiles = new Set(main.manifest.expressions.all().map(({ work }) => work));
    const waiting = state.items.where("status", "waiting");
    for (const { holding, mending, files = [] } of waiting) {
      if (!holding?.work && mending?.kind !== "entry") continue;
      if (holding?.work) withFiles.add(holding.work);
      for (const { path, oid } of files) {
        const { kind, id = "" } = manifestEntryAt(path) ?? {};
        if (oid && kind === "works" && !rows.has(id)) {
          const row = readManifestEntry({ kind, id }, await repository.readBlob(oid));
          if (row) rows.set(id, row);
        } else if (oid && kind === "corrections") {
          const correction = readManifestEntry({ kind, id }, await repository.readBlob(oid));
          if (correction) note(correction);
        }
      }
    }
    for (const [id, row] of rows) {
      const own = (corrections.get(id) ?? []).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
      const now = own.reduce(withCorrection, row);
      known.add({ row, now, corrections: own, isHeld: held.has(id), hasFile: withFiles.has(id) });
    }
    for (const { holding } of waiting) {
      const work = holding?.work && known.withId(holding.work);
      if (work) known.file(`file ${holding.sha256}`, work);
    }
    return known;
  }

  add(work: Known): void {
    const { row, now, corrections } = work;
    const keys = [row, ...corrections.map(({ fields }) => fields)].flatMap(({ key }) => key ?? []);
    const labels = [
      `id ${row.id}`,
      ...lastingIdsOf(now),
      ...[row, now].map(({ title }) => `title ${folded(title)}`),
      ...(now.isbn ? [`isbn ${now.isbn}`] : []),
      ...keys.map((key) => keyLabel(key)),
    ];
    for (const label of new Set(labels)) this.file(label, work);
  }

  file(label: string, work: Known): void {
    this.filed.get(label)?.push(work) ?? this.filed.set(label, [work]);
  }

  withId(id: string): Known | undefined {
    return this.under(`id ${id}`)[0];
  }

  /** With the keys that Carrel gave, which come back in its own exports. */
  withKey(key: string): Known[] {
    if (!this.hasKeys)
      for (const cited of citedWorks(this.library.main)) {
        const work = this.withId(cited.id);
        if (work) this.file(keyLabel(cited.key), work);
      }
    this.hasKeys = true;
    return this.under(keyLabel(key));
  }

  withFile(hash: string): Known | undefined {
    const { main } = this.library;
    const file = main.manifest.files.get(hash);
    const work = file && main.workOf(file);
    return work ? this.withId(work.id) : this.under(`file ${hash}`)[0];
  }

  /** By a DOI or an arXiv id. */
  identified(wanted: Description): Known[] {
    return lastingIdsOf(wanted).flatMap((id) => this.under(id));
  }

  /** By a book's ISBN, or by title, first author and year. */
  described(wanted: Description): Known[] {
    // One person writes many letters in a year.
    if (isUntitled(wanted)) return [];
    const books = wanted.isbn && isWholeBook(wanted) ? this.under(`isbn ${wanted.isbn}`) : [];
    return [
      ...books.filter(
        ({ now }) =>
          isWholeBook(now) &&
          !areRivals(wanted, now) &&
          (!now.csl || !wanted.csl || haveLikeTitles(wanted, now)),
      ),
      ...this.under(`title ${folded(wanted.title)}`).filter(({ row, now }) =>
        [now, row].some((work) => agreeBesidesTitle(wanted, work)),
      ),
    ];
  }

  private under(label: string): Known[] {
    return this.filed.get(label) ?? [];
  }
}
