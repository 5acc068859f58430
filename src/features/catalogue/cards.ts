import { writtenName } from "../../base/citations/names.ts";
import { Tables } from "../../base/external/table.ts";
import type { ApprovedMain } from "../../kernel/library/approved-main.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type ManifestKind, manifestEntryAt, type Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { workNotedIn } from "../holdings/entries/held-notes.ts";
import { creatorsOf, filedName, filedTitle, plainWords } from "./filing.ts";
import { flagsOf } from "./flags.ts";

/** All by which a work is sorted and filtered. Cards are derived from approved `main`, and kept in the index. */
export interface Card {
  id: string;
  /** As they are filed. `author` is empty when it has none. */
  author: string;
  title: string;
  year: number | null;
  kind: string;
  tags: string[];
  flags: string[];
  words: string;
  /** The proposal that brought it. */
  proposal: number | null;
  /** It is her note on another work, and belongs on that one's page. */
  isAttached?: true;
}

class CardTables extends Tables {
  readonly head = this.cell<{ commit: string | null }>("cards_head", { commit: null });
  readonly cards = this.table<Card>("cards");

  /** Many rows cross from WebAssembly much faster as one JSON text. */
  all(): Card[] {
    const { list } =
      this.database.get<{ list: string | null }>("SELECT group_concat(row) AS list FROM cards") ?? {};
    return JSON.parse(`[${list ?? ""}]`) as Card[];
  }
}

/** A card for each work, retracted or not. Only those of works that have changed are made again. */
export async function cardsOf(library: Library): Promise<Card[]> {
  const { main, database, repository } = library;
  const tables = new CardTables(database);
  for (;;) {
    const [from, to] = [tables.head.get().commit, main.commit];
    if (from === to) return tables.all();
    // The earlier commit may be gone from a rewritten history, and then every card is made again.
    const changes = from === null ? null : await repository.changes(from, to).catch(() => null);
    const entries = changes?.flatMap(({ path, status }) => {
      const entry = manifestEntryAt(path);
      return entry ? { ...entry, status } : [];
    });
    database.transaction(() => {
      if (tables.head.get().commit !== from || main.commit !== to) return;
      const hasOnlyGrown = entries?.every(({ status }) => status === "added");
      if (!hasOnlyGrown) database.run("DELETE FROM cards");
      const { works } = main.manifest;
      const changed =
        entries && hasOnlyGrown
          ? works.among(entries.flatMap((one) => workBehind(main, one) ?? []))
          : works.all();
      const earlier = tables.cards.among(changed.map(({ id }) => id));
      for (const card of cardsFor(library, changed, earlier)) tables.cards.put(card.id, card);
      tables.head.set({ commit: to });
    });
  }
}

function workBehind(
  main: ApprovedMain,
  { kind, id }: { kind: ManifestKind; id: string },
): string | undefined {
  const { corrections, expressions, copies, files } = main.manifest;
  if (kind === "works") return id;
  if (kind === "corrections") return corrections.get(id)?.work;
  if (kind === "expressions") return expressions.get(id)?.work;
  const file = files.get(kind === "copies" ? (copies.get(id)?.master ?? "") : id);
  return file ? main.workOf(file)?.id : id;
}

function cardsFor(library: Library, works: Work[], earlier: Card[]): Card[] {
  const { main } = library;
  const { manifest } = main;
  const ids = works.map(({ id }) => id);
  const workOf = new Map(manifest.expressions.whereAmong("work", ids).map(({ id, work }) => [id, work]));
  const releases = byId(manifest.releases.all());
  const files = [
    ...manifest.files.whereAmong("expression", [...workOf.keys()]),
    ...manifest.files.among([...releases.keys()]),
  ];
  const filesOf = new Map<string | undefined, typeof files>();
  for (const file of files) {
    const work = workOf.get(file.expression ?? releases.get(file.id)?.expression ?? "");
    filesOf.set(work, [...(filesOf.get(work) ?? []), file]);
  }
  const copies = manifest.copies.whereAmong(
    "master",
    files.map(({ id }) => id),
  );
  const replaced = new Set(copies.map(({ replaces }) => replaces));
  const copyOf = new Map(copies.filter(({ id }) => !replaced.has(id)).map((copy) => [copy.master, copy]));
  const mended = new Set(manifest.corrections.whereAmong("work", ids).map(({ work }) => work));
  const tombstones = byId(manifest.tombstones.all());
  const known = byId(earlier);
  const arrivals = ids.every((id) => known.get(id)?.proposal) ? null : proposalsThatBrought(library);

  return works.map((first) => {
    const work = mended.has(first.id) ? main.corrected(first) : first;
    const { id, title, year } = work;
    const own = filesOf.get(id) ?? [];
    const creators = creatorsOf(work);
    const tombstone = tombstones.get(id);
    const flags = own
      .flatMap((file) => flagsOf(work, file, releases.get(file.id), copyOf.get(file.id)))
      .map(({ name }) => name);
    if (tombstone) flags.unshift(tombstone.successor ? "superseded" : "retracted");
    if (!own.some((file) => copyOf.has(file.id))) flags.push("without-text");
    const brought = [id, ...own.map((file) => file.id)].map((one) => arrivals?.get(one)).find(Boolean);
    return {
      id,
      author: creators.slice(0, 3).map(filedName).join("   "),
      title: filedTitle(title),
      year,
      kind: work.species,
      tags: work.tags ?? [],
      flags: [...new Set(flags)],
      words: plainWords([title, ...creators.map(writtenName), year].join(" ")),
      proposal: known.get(id)?.proposal ?? brought ?? null,
      ...(own.some(workNotedIn) && { isAttached: true }),
    };
  });
}

/** The first to be merged, by the id of a work, or of a file that left quarantine. */
function proposalsThatBrought(library: Library): Map<string, number> {
  // Items are large, and only these two fields are wanted.
  const items = library.database.all<{ subject: string; proposal: number }>(
    `SELECT coalesce(row ->> '$.holding.work', row ->> '$.mending.subject') AS subject, row ->> 'proposal' AS proposal
     FROM items WHERE row ->> 'status' != 'rejected'
     AND (row ->> '$.holding.work' IS NOT NULL OR row ->> '$.mending.kind' IN ('entry', 'release'))`,
  );
  const times = mergeTimes(library);
  // One whose merge is not yet on the record is the latest.
  const timeOf = (proposal: number): number => Date.parse(times.get(proposal) ?? "9999");
  items.sort((a, b) => timeOf(b.proposal) - timeOf(a.proposal));
  return new Map(items.map(({ subject, proposal }) => [subject, proposal]));
}

/** When each proposal of holdings was merged. */
export function mergeTimes({ state }: LibraryView): Map<number | null, string | undefined> {
  const proposals = state.proposals.where("kind", "holdings");
  return new Map(proposals.map(({ number, merged, mergeSaid }) => [number, mergeSaid ?? merged]));
}

function byId<Row extends { id: string }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.id, row]));
}
