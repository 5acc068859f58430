import { padded } from "../../base/core/shards.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import { twinsOf } from "../disclosure/personal.ts";
import type { LibraryView } from "../library/view.ts";
import { namesOf } from "../map/node.ts";
import { NamesIndex } from "./names-index.ts";
import { passagesOf } from "./passages.ts";
import { searchedSections } from "./sections.ts";
import { indexForm } from "./terms.ts";
import { indexTurns } from "./turn-indexing.ts";
import type { Scope } from "./words-index.ts";
import { WordsWriter } from "./words-writer.ts";

const ITEMS_PER_TRANSACTION = 1000;

type Writers = Record<Scope, WordsWriter>;

const INDEXERS = { doc: indexCopy, work: indexWork, edge: indexEdge, node: indexNode };

/** Indexes whatever has arrived since the last search. The work is done in pieces, so that other processes get their turn. */
export function indexArrivals(view: LibraryView, database: Sqlite): void {
  const names = new NamesIndex(database);
  const step = (): boolean => {
    const words: Writers = {
      store: new WordsWriter(database, "store"),
      transcript: new WordsWriter(database, "transcript"),
      map: new WordsWriter(database, "map"),
    };
    for (const writer of Object.values(words)) writer.create();
    names.create();
    const arrivals = view.main.arrivals.first(ITEMS_PER_TRANSACTION);
    for (const { kind, id } of arrivals) {
      INDEXERS[kind](view, words, id);
      const tuple = kind === "edge" ? view.main.map.get(id)?.tuple : undefined;
      if (tuple) indexNames(view, names, [tuple.subject, tuple.object]);
      if (kind === "node") indexNames(view, names, [id]);
      view.main.arrivals.delete(`${kind} ${id}`);
    }
    const turnsRemain = indexTurns(view.state, database, words.transcript, ITEMS_PER_TRANSACTION);
    for (const writer of Object.values(words)) writer.flush();
    return arrivals.length === ITEMS_PER_TRANSACTION || turnsRemain;
  };
  while (database.transaction(step));
}

/** The nodes of edges that have been proposed since the last look, which have no arrival until they are merged. */
export function indexProposedNodes(view: LibraryView, database: Sqlite, names: NamesIndex): void {
  const { counters, edges, map } = view.state;
  const step = (): boolean => {
    database.run("CREATE TABLE IF NOT EXISTS edges_indexed (only INTEGER PRIMARY KEY, through INTEGER)");
    const done = database.get<{ through: number }>("SELECT through FROM edges_indexed")?.through ?? 0;
    const through = Math.min(counters.get().edge, done + ITEMS_PER_TRANSACTION);
    for (let number = done + 1; number <= through; number++) {
      const tuple = edges.get(map.shelf.get(padded(number))?.edge ?? "")?.tuple;
      if (tuple) indexNames(view, names, [tuple.subject, tuple.object]);
    }
    if (through > done) database.run("INSERT OR REPLACE INTO edges_indexed VALUES (1, ?)", [through]);
    return through - done === ITEMS_PER_TRANSACTION;
  };
  while (database.transaction(step));
}

function indexNames(view: LibraryView, names: NamesIndex, codes: string[]): void {
  for (const code of codes) {
    const node = view.main.registry.get(code) ?? view.state.nodes.get(code);
    names.put(code, node ? namesOf(node) : []);
  }
}

function indexCopy({ state, main }: LibraryView, words: Writers, id: string): void {
  words.store.remove(id);
  // A withdrawn source is indexed too, since its tombstone may be reverted. Search passes over it.
  const file = main.manifest.files.get(main.manifest.copies.get(id)?.master ?? "");
  const work = file && main.workOf(file);
  if (!work || main.isReplaced(id)) return;
  const label = indexForm([work.title, ...work.authors].join(" "));
  const passages = passagesOf(state.texts.text(`doc:${id}`));
  const sections = searchedSections(passages);
  const places = passages.map(({ start, end, text, heading }, i) => {
    const body = heading && heading !== work.title && !text.includes(heading) ? `${heading}\n${text}` : text;
    return { start, end, section: sections[i] ?? "body", label, body: indexForm(body) };
  });
  words.store.addUnderHash(id, places);
}

function indexWork(view: LibraryView, words: Writers, work: string): void {
  for (const { id } of view.main.copiesOf(work)) indexCopy(view, words, id);
}

function indexNode(view: LibraryView, words: Writers, code: string): void {
  for (const { hash } of twinsOf(view, code).flatMap((twin) => view.main.edgesAt(twin)))
    indexEdge(view, words, hash);
}

function indexEdge(view: LibraryView, words: Writers, id: string): void {
  const edge = view.main.map.get(id);
  words.map.remove(id);
  if (!edge) return;
  const { subject, object, mechanism } = edge.tuple;
  const nodes = view.main.registry.among([subject, object].flatMap((code) => twinsOf(view, code)));
  const label = indexForm(nodes.flatMap(namesOf).join(", "));
  words.map.addUnderHash(id, [
    { start: 0, end: 0, section: "body", label, body: indexForm(mechanism ?? "") },
  ]);
}
