import { pointerTo } from "../../base/core/pointer.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import { isPersonal, readAloud } from "../disclosure/personal.ts";
import { isVeiled, within } from "../disclosure/personal-turns.ts";
import { type Retraction, retractionsBehind } from "../disclosure/retracted.ts";
import { groundsOf } from "../disclosure/withdrawn.ts";
import { groundsInScope, isTurnInScope, type LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import { indexArrivals, indexProposedNodes } from "./indexing.ts";
import { NamesIndex, type NearName } from "./names-index.ts";
import { termsOfQuery } from "./query.ts";
import { type Ranking, rank } from "./ranking.ts";
import { type SectionWeights, sectionWeights } from "./section-weights.ts";
import type { Section } from "./sections.ts";
import { type Place, SCOPES, type Scope, WordsIndex } from "./words-index.ts";

export interface Hit {
  in: Scope;
  /** The access copy, turn or edge that was found. */
  id: string;
  /** Its place in the index. */
  key: number;
  pointer: string;
  /** The file's original name, the turn's imported id (failing that, its own), or the edge's number. */
  name: string;
  text: string;
  score: number;
  /** Where it lies in its work. */
  section: Section;
  /** What that section is worth to the query, about 1. A score by words is already multiplied by it. */
  sectionWeight: number;
  /** Whether it lies in a list of references. */
  bibliography: boolean;
  /** There when it is near the query in meaning. */
  isNear?: true;
  /** There for a reply that rests on a source that is evidence no more. */
  restsOn?: Retraction["fate"];
}

/** What models add to a search. */
export interface ByMeaning {
  /** `search` decides what may be found, however near a vector is. */
  rank(search: Search, query: string, scope: Exclude<Scope, "map">, limit: number): Promise<Hit[]>;
  /** Embeds a small backlog. It is for a command, or behind a reply, and never before one. */
  catchUp(scopes?: Exclude<Scope, "map">[], signal?: AbortSignal): Promise<void>;
  /** Has a service embed several queries in one request. */
  expect(queries: string[]): Promise<void>;
}

/** How many places are scored in full. More are looked at only when too few of these may be shown. */
const SHORTLIST = 120;

/** In a search of everything, her sources come before what was said about them. */
const PRECEDENCE: Record<Scope, number> = { store: 1, map: 0.9, transcript: 0.8 };

/** Search of what is in force: approved holdings and edges, and turns that stand. */
export class Search {
  readonly view: LibraryView;
  /** Without it, `seek` goes by words alone. */
  readonly meaning: ByMeaning | undefined;
  private readonly database: Sqlite;

  constructor(library: LibraryView & { database: Sqlite }, meaning?: ByMeaning) {
    this.meaning = meaning;
    this.view = library;
    this.database = library.database;
  }

  /** The same search, as it is made in one conversation. */
  within(conversation: string | undefined): Search {
    return new Search({ ...within(this.view, conversation), database: this.database }, this.meaning);
  }

  /** The same search, in these works alone. */
  among(works: Iterable<string>): Search {
    const { view, database } = this;
    return new Search({ ...within(view, view.within), only: new Set(works), database }, this.meaning);
  }

  /** The same search, with these models. */
  by(meaning: ByMeaning): Search {
    return new Search({ ...within(this.view, this.view.within), database: this.database }, meaning);
  }

  /** The way to search for what someone means: by words and vectors, with the best reranked, as far as there are models. */
  async seek(query: string, scope: Scope, limit: number): Promise<Hit[]> {
    return this.meaning && scope !== "map"
      ? this.meaning.rank(this, query, scope, limit)
      : this.find(query, scope, limit);
  }

  /** Scores of different scopes do not compare, so each is taken relative to its scope's best. */
  async seekEverywhere(query: string, limit: number): Promise<Hit[]> {
    const all: Hit[] = [];
    for (const scope of SCOPES) {
      const hits = await this.seek(query, scope, limit);
      all.push(
        ...hits.map((hit) => ({ ...hit, score: (PRECEDENCE[scope] * hit.score) / (hits[0]?.score || 1) })),
      );
    }
    return all.sort((a, b) => b.score - a.score).slice(0, limit);
  }

  /** By words alone. */
  find(query: string, scope: Scope, limit: number): Hit[] {
    const terms = termsOfQuery(this.view, query, scope);
    if (terms.length === 0) return [];
    const index = new WordsIndex(this.database, scope, scope === "store" ? this.copies() : undefined);
    const weightOf = sectionWeights(query);
    indexArrivals(this.view, this.database);
    return this.database.transaction(() => {
      for (let size = Math.max(SHORTLIST, limit * 2); ; size *= 4) {
        const { places, cut } = rank(index, scope, terms, size, weightOf);
        const hits = this.hitsAt(scope, places, weightOf, limit);
        if (hits.length === limit || !cut) return hits;
      }
    });
  }

  /** The hashes of all the edges that match, best first, with or without evidence. The caller must see which may be shown. */
  edgesMatching(query: string): string[] {
    const terms = termsOfQuery(this.view, query, "map");
    if (terms.length === 0) return [];
    const index = new WordsIndex(this.database, "map");
    indexArrivals(this.view, this.database);
    const size = this.view.main.map.size() + 1;
    const { places } = this.database.transaction(() =>
      rank(index, "map", terms, size, sectionWeights(query)),
    );
    return [...new Set(places.map(({ id }) => id))];
  }

  /** The places with these keys, in that order and with no score, as far as this search may show them. */
  at(query: string, scope: Scope, keys: number[], limit: number): Hit[] {
    const places = new WordsIndex(this.database, scope).at(keys).filter(({ body }) => body !== "");
    const ordered = places.sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
    return this.hitsAt(
      scope,
      ordered.map((place) => ({ ...place, score: 0 })),
      sectionWeights(query),
      limit,
    );
  }

  /** The access copies to which it is kept, if it is. */
  copies(): string[] | undefined {
    const { main, only } = this.view;
    return only && [...only].flatMap((work) => main.copiesInForce(work).map(({ id }) => id));
  }

  /** The nodes, approved or ever proposed, whose names share words with a text. Best first. */
  nodesNear(text: string, limit: number): NearName[] {
    const names = new NamesIndex(this.database);
    indexArrivals(this.view, this.database);
    indexProposedNodes(this.view, this.database, names);
    return this.database.transaction(() => names.near(text, limit));
  }

  /** The pointers of an access copy's passages, in reading order. */
  passagesIn(copy: string): string[] {
    indexArrivals(this.view, this.database);
    return new WordsIndex(this.database, "store")
      .placesOf(copy)
      .map((place) => pointerTo("doc", copy, place));
  }

  private hitsAt(scope: Scope, places: Ranking["places"], weightOf: SectionWeights, limit: number): Hit[] {
    const hits: Hit[] = [];
    for (const place of places) {
      if (hits.length === limit) break;
      const { id, key, score, section } = place;
      const placed = { section, sectionWeight: weightOf(place), bibliography: section === "references" };
      const hit = this.hitAt(scope, place);
      if (hit) hits.push({ in: scope, id, key, ...hit, score, ...placed, ...this.markOn(id) });
    }
    return hits;
  }

  private hitAt(scope: Scope, place: Place): Pick<Hit, "pointer" | "name" | "text"> | null {
    const { state, main } = this.view;
    if (scope === "map") {
      const edge = main.stands(place.id) ? main.map.get(place.id) : null;
      const [pointer] = edge ? groundsInScope(this.view, groundsOf(this.view, edge)) : [];
      return edge && pointer && !isPersonal(this.view, edge.tuple)
        ? { pointer, name: `edge ${shortSeq(edge.seq)}`, text: readAloud(this.view, edge.tuple) }
        : null;
    }
    const pointer = pointerTo(scope === "store" ? "doc" : "turn", place.id, place);
    const name = scope === "store" ? main.source(place.id)?.file.name : this.turnName(place.id);
    return name ? { pointer, name, text: state.texts.text(pointer) } : null;
  }

  private markOn(id: string): Pick<Hit, "restsOn"> {
    const turn = this.view.state.turns.get(id);
    const [lost] = turn ? retractionsBehind(this.view, turn) : [];
    return lost ? { restsOn: lost.fate } : {};
  }

  private turnName(id: string): string | null {
    const turn = this.view.state.turns.get(id);
    if (!turn || !this.view.state.stands(turn) || isVeiled(this.view, id)) return null;
    if (!isTurnInScope(this.view, id)) return null;
    return turn.kind === "imported" && turn.alias
      ? turn.alias.slice(turn.alias.indexOf(":", "import:".length) + 1)
      : id;
  }
}
