import { LIMITS } from "../core/limits.ts";
import { padded } from "../core/shards.ts";
import type { Sqlite } from "../external/sqlite.ts";
import { twinsOf } from "../library/nodes.ts";
import type { LibraryView } from "../library/view.ts";
import { namesOf } from "../map/node.ts";
import type { TurnKind } from "../record/events/conversation.ts";
import { NamesIndex } from "./names-index.ts";
import { passagesOf } from "./passages.ts";
import type { WordsIndex } from "./words-index.ts";

const ITEMS_PER_TRANSACTION = 1000;
const WHOLE_TURN_BYTES = 1500;
const BIBLIOGRAPHY_WEIGHT = 0.4;
const SEARCHED_KINDS: TurnKind[] = ["message", "aside", "reply", "imported"];

const INDEXERS = { doc: indexCopy, work: indexWork, edge: indexEdge, node: indexNode };

/** Indexes whatever has arrived since the last search. The work is done in pieces, so that other processes get their turn. */
export function indexArrivals(view: LibraryView, database: Sqlite, words: WordsIndex): void {
  const names = new NamesIndex(database);
  const step = (): boolean => {
    words.create();
    names.create();
    database.run("CREATE TABLE IF NOT EXISTS turns_indexed (only INTEGER PRIMARY KEY, through INTEGER)");
    const arrivals = view.main.arrivals.first(ITEMS_PER_TRANSACTION);
    for (const { kind, id } of arrivals) {
      INDEXERS[kind](view, words, id);
      const tuple = kind === "edge" ? view.main.map.get(id)?.tuple : undefined;
      if (tuple) indexNames(view, names, [tuple.subject, tuple.object]);
      if (kind === "node") indexNames(view, names, [id]);
      view.main.arrivals.delete(`${kind} ${id}`);
    }
    const done = database.get<{ through: number }>("SELECT through FROM turns_indexed")?.through ?? 0;
    const through = Math.min(view.state.counters.get().turn, done + ITEMS_PER_TRANSACTION);
    for (let number = done + 1; number <= through; number++) indexTurn(view, words, `t${number}`);
    if (through > done) database.run("INSERT OR REPLACE INTO turns_indexed VALUES (1, ?)", [through]);
    return arrivals.length === ITEMS_PER_TRANSACTION || through - done === ITEMS_PER_TRANSACTION;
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

function indexCopy({ state, main }: LibraryView, words: WordsIndex, id: string): void {
  words.remove("store", id);
  // A withdrawn source is indexed too, since its tombstone may be reverted. Search passes over it.
  const file = main.manifest.files.get(main.manifest.copies.get(id)?.master ?? "");
  const work = file && main.workOf(file);
  if (!work) return;
  const label = [work.title, ...work.authors].join(" ");
  for (const { start, end, text, heading, references } of passagesOf(state.texts.text(`doc:${id}`))) {
    const body = heading && heading !== work.title && !text.includes(heading) ? `${heading}\n${text}` : text;
    words.add("store", { id, start, end, weight: references ? BIBLIOGRAPHY_WEIGHT : 1 }, label, body);
  }
}

function indexWork(view: LibraryView, words: WordsIndex, work: string): void {
  for (const { id } of view.main.copiesOf(work)) indexCopy(view, words, id);
}

function indexNode(view: LibraryView, words: WordsIndex, code: string): void {
  for (const { hash } of twinsOf(view, code).flatMap((twin) => view.main.edgesAt(twin)))
    indexEdge(view, words, hash);
}

function indexEdge(view: LibraryView, words: WordsIndex, id: string): void {
  const edge = view.main.map.get(id);
  words.remove("map", id);
  if (!edge) return;
  const { subject, object, mechanism } = edge.tuple;
  const nodes = view.main.registry.among([subject, object].flatMap((code) => twinsOf(view, code)));
  const names = nodes.flatMap(namesOf).join(", ");
  words.add("map", { id, start: 0, end: 0, weight: 1 }, names, mechanism ?? "");
}

function indexTurn({ state }: LibraryView, words: WordsIndex, id: string): void {
  const turn = state.turns.get(id);
  if (!turn || !SEARCHED_KINDS.includes(turn.kind) || turn.bytes > LIMITS.messageBytes) return;
  const text = state.textOf(turn);
  const pieces = turn.bytes > WHOLE_TURN_BYTES ? passagesOf(text) : [{ start: 0, end: turn.bytes, text }];
  for (const { start, end, text: body } of pieces) {
    words.add(
      "transcript",
      { id, start, end, weight: 1 },
      turn.kind === "reply" ? "" : turn.actor.name,
      body,
    );
  }
}
