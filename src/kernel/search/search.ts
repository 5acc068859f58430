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
import { rank } from "./ranking.ts";
import { sectionWeights } from "./section-weights.ts";
import type { Section } from "./sections.ts";
import { type Place, SCOPES, type Scope, WordsIndex } from "./words-index.ts";

export interface Hit {
  in: Scope;
  /** The access copy, turn or edge that was found. */
  id: string;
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
  /** There for a reply that rests on a source that is evidence no more. */
  restsOn?: Retraction["fate"];
}

/** How many places are scored in full. More are looked at only when too few of these may be shown. */
const SHORTLIST = 120;

/** In a search of everything, her sources come before what was said about them. */
const PRECEDENCE: Record<Scope, number> = { store: 1, map: 0.9, transcript: 0.8 };

/** Keyword search of what is in force: approved holdings and edges, and turns that stand. */
export class Search {
  private readonly view: LibraryView;
  private readonly database: Sqlite;

  constructor(library: LibraryView & { database: Sqlite }) {
    this.view = library;
    this.database = library.database;
  }

  /** The same search, as it is made in one conversation. */
  within(conversation: string | undefined): Search {
    return new Search({ ...within(this.view, conversation), database: this.database });
  }

  /** The same search, in these works alone. */
  among(works: Iterable<string>): Search {
    const { view, database } = this;
    return new Search({ ...within(view, view.within), only: new Set(works), database });
  }

  find(query: string, scope: Scope, limit: number): Hit[] {
    const terms = termsOfQuery(this.view, query, scope);
    if (terms.length === 0) return [];
    const { main, only } = this.view;
    const copies = only && [...only].flatMap((work) => main.copiesInForce(work).map(({ id }) => id));
    const index = new WordsIndex(this.database, scope, scope === "store" ? copies : undefined);
    const weightOf = sectionWeights(query);
    indexArrivals(this.view, this.database);
    return this.database.transaction(() => {
      for (let size = Math.max(SHORTLIST, limit * 2); ; size *= 4) {
        const { places, cut } = rank(index, scope, terms, size, weightOf);
        const hits: Hit[] = [];
        for (const place of places) {
          const { id, score, section } = place;
          const placed = { section, sectionWeight: weightOf(place), bibliography: section === "references" };
          const hit = this.hitAt(scope, place);
          if (hit) hits.push({ in: scope, id, ...hit, score, ...placed, ...this.markOn(id) });
          if (hits.length === limit) return hits;
        }
        if (!cut) return hits;
      }
    });
  }

  /** Scores of different scopes do not compare, so each is taken relative to its scope's best. */
  findEverywhere(query: string, limit: number): Hit[] {
    return SCOPES.flatMap((scope) => {
      const hits = this.find(query, scope, limit);
      return hits.map((hit) => ({ ...hit, score: (PRECEDENCE[scope] * hit.score) / (hits[0]?.score || 1) }));
    })
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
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
