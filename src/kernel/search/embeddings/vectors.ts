import { sha256 } from "../../../base/core/hash.ts";
import type { Machine } from "../../../base/core/machine.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import type { Shortfall } from "../../agents/calling/failure.ts";
import type { LibraryView } from "../../library/view.ts";
import { indexArrivals } from "../indexing.ts";
import { type Place, WordsIndex } from "../words-index.ts";
import { type Block, blockOf } from "./matrix.ts";
import { unit, VectorCache } from "./vector-cache.ts";
import type { VectorSource } from "./vector-source.ts";
import { VectorTable } from "./vector-table.ts";

export type Indexed = LibraryView & { database: Sqlite; machine: Machine };
export type TextScope = "store" | "transcript";

const TEXTS_PER_REQUEST = 64;
/** How far from unrelated texts to identical ones a local model's floor lies. */
const FLOOR_SHARE = 0.35;
/** Each model has its own scale: unrelated texts have a cosine near 0 in some, and near 0.75 in others. These show which. */
const UNRELATED = [
  "The ferry leaves the harbour at noon.",
  "Every prime above two is odd.",
  "She rehearsed the cello sonata.",
  "Interest rates rose last quarter.",
].map(textOf);

interface Text {
  hash: string;
  words: string;
}

function textOf(words: string): Text {
  return { hash: sha256(words), words };
}

/** One model's vectors for the holdings or the transcript, whether it is local or hosted. */
export class Vectors {
  readonly source: VectorSource;
  readonly scope: TextScope;
  private readonly library: Indexed;
  private readonly table: VectorTable;
  private readonly asked = new Map<string, Float32Array>();
  private cacheMaking: string | undefined;
  private knownFloor: number | undefined;

  constructor(library: Indexed, scope: TextScope, source: VectorSource) {
    this.library = library;
    this.scope = scope;
    this.source = source;
    this.table = new VectorTable(library.database, scope, source.key);
    this.knownFloor = source.floor;
  }

  /** How many passages have no vector yet. */
  backlog(): number {
    return this.withTable((table) => {
      for (const id of table.lacking(true)) if (this.library.main.source(id)) table.setAside(id, false);
      return table.backlog();
    });
  }

  blocks(): Map<string, Block> {
    return this.withTable((table) => table.blocks());
  }

  /**
   * Embeds whole texts until about `most` passages are done, and gives their pointers. Each request's vectors are kept
   * as they come, so a failure or a stop loses nothing. `inPassing`, it does only what its source affords.
   */
  async fill(most: number, inPassing = false, signal?: AbortSignal): Promise<string[] | Shortfall> {
    const lacking = this.withTable((table) => this.next(table, most));
    const worded = lacking.map(({ id, places }) => ({
      id,
      places,
      texts: places.map((place) => this.textAt(place)),
    }));
    const texts = worded.flatMap((one) => one.texts).filter(({ words }) => words !== "");
    if (inPassing && !this.source.affords(this.uncached(texts).map(({ words }) => words))) return [];
    const probes = this.source.floor === undefined && texts.length > 0 ? UNRELATED : [];
    const failure = await this.embed([...probes, ...texts], "passages", signal);
    const vectors = this.withCache((cache) => cache.vectorsOf(texts));
    const done = this.withTable((table) =>
      worded.filter(({ id, places, texts }) => {
        // Another process may have indexed it again meanwhile.
        if (JSON.stringify(this.placesOf(id)) !== JSON.stringify(places)) return false;
        const left = texts.filter(({ hash, words }) => words !== "" && !vectors.has(hash)).length;
        if (left > 0) table.setLacking(id, left);
        else
          table.put(
            blockOf(
              id,
              places[0]?.key ?? 0,
              texts.map(({ hash }) => vectors.get(hash)),
            ),
          );
        return left === 0;
      }),
    );
    return (
      failure ?? done.flatMap(({ places }) => places.filter(isWanted).map((place) => this.pointerTo(place)))
    );
  }

  /** Several queries cost one request. A query that the source is not given has no vector. */
  async ofQueries(queries: string[]): Promise<(Float32Array | undefined)[] | Shortfall> {
    const texts = queries.map((query) => textOf(this.source.query(query)));
    const wanted = texts.filter(({ hash, words }) => words !== "" && !this.asked.has(hash));
    if (wanted.length > 0 && this.source.isPaid) {
      const failure = await this.embed(wanted, "queries");
      if (failure) return failure;
      for (const [hash, vector] of this.withCache((cache) => cache.vectorsOf(wanted)))
        this.asked.set(hash, vector);
    } else if (wanted.length > 0) {
      const vectors = await this.source.embed(
        wanted.map(({ words }) => words),
        "queries",
      );
      if ("cause" in vectors) return vectors;
      for (const [i, { hash }] of wanted.entries()) this.asked.set(hash, unit(vectors[i] ?? []));
    }
    return texts.map(({ hash }) => this.asked.get(hash));
  }

  /** The least cosine at which a passage is found by meaning alone. */
  async floor(): Promise<number> {
    if (this.knownFloor !== undefined) return this.knownFloor;
    await this.embed(UNRELATED, "passages");
    const probes = [...this.withCache((cache) => cache.vectorsOf(UNRELATED)).values()];
    const cosines = probes.flatMap((one, i) =>
      probes.slice(0, i).map((other) => one.reduce((sum, part, at) => sum + part * (other[at] ?? 0), 0)),
    );
    const unrelated = Math.min(0.9, cosines.reduce((sum, one) => sum + one, 0) / (cosines.length || 1));
    this.knownFloor = unrelated + FLOOR_SHARE * (1 - unrelated);
    return this.knownFloor;
  }

  /** A source that is not in force is set aside, since its tombstone may be reverted. */
  private next(table: VectorTable, most: number): { id: string; places: Place[] }[] {
    const chosen: { id: string; places: Place[] }[] = [];
    let room = most;
    for (const id of table.lacking(false, most)) {
      if (room <= 0) break;
      if (this.scope === "store" && !this.library.main.source(id)) table.setAside(id, true);
      else {
        const places = this.placesOf(id);
        chosen.push({ id, places });
        room -= places.length;
      }
    }
    return chosen;
  }

  private placesOf(id: string): Place[] {
    return new WordsIndex(this.library.database, this.scope).placesOf(id);
  }

  private pointerTo(place: Place): string {
    return pointerTo(this.scope === "store" ? "doc" : "turn", place.id, place);
  }

  private textAt(place: Place): Text {
    return textOf(isWanted(place) ? this.source.passage(this.pointerTo(place)) : "");
  }

  private uncached(texts: Text[]): Text[] {
    return this.withCache((cache) =>
      cache.lacking([...new Map(texts.map((text) => [text.hash, text])).values()]),
    );
  }

  private async embed(
    wanted: Text[],
    of: "queries" | "passages",
    signal?: AbortSignal,
  ): Promise<Shortfall | null> {
    const texts = this.uncached(wanted);
    for (let from = 0; from < texts.length && !signal?.aborted; from += TEXTS_PER_REQUEST) {
      const batch = texts.slice(from, from + TEXTS_PER_REQUEST);
      const vectors = await this.source.embed(
        batch.map(({ words }) => words),
        of,
      );
      if ("cause" in vectors) return vectors;
      this.withCache((cache) => cache.put(batch.map(({ hash }, i) => ({ hash, vector: vectors[i] ?? [] }))));
    }
    return null;
  }

  private withTable<Result>(work: (table: VectorTable) => Result): Result {
    const { library, table, source } = this;
    indexArrivals(library, library.database);
    this.cacheMaking ??= this.withCache((cache) => cache.making());
    return library.database.transaction(() => {
      table.open(`${this.cacheMaking} ${source.edition}`);
      return work(table);
    });
  }

  private withCache<Result>(work: (cache: VectorCache) => Result): Result {
    const cache = new VectorCache(this.library.machine, this.source.key);
    try {
      return work(cache);
    } finally {
      cache.close();
    }
  }
}

function isWanted({ section, body }: Place): boolean {
  return section !== "references" && body !== "";
}
