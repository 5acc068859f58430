import { count } from "../../../base/core/words.ts";
import { readsIt } from "../../../base/local-models/language.ts";
import { type LocalModels, watched } from "../../../base/local-models/models.ts";
import type { Shortfall } from "../../agents/calling/failure.ts";
import type { ByMeaning, Hit, Search } from "../search.ts";
import { Candidates } from "./candidates.ts";
import { fits } from "./matrix.ts";
import { failureOf, localSource, noticeOf, type VectorSource } from "./vector-source.ts";
import { type Indexed, type TextScope, Vectors } from "./vectors.ts";

/** Fusion can lift a hit from below the limit, so this many are looked at. */
const BY_WORDS = 60;
/** A backlog of more passages than this is left to `carrel maintain`. */
export const LARGEST_BACKLOG = 200;
const QUERY_CHARACTERS = 2000;

/** A service, which serves the holdings alone. */
export interface HostedSource extends VectorSource {
  /** Puts both rankings on the record. */
  record(query: string, keywords: Hit[], near: Hit[], shortfall: Shortfall | null): void;
  /** Says that it could not be used in full. */
  report(shortfall: Shortfall): void;
}

/** What local models did for one search, or for one backlog. */
export interface LocalCall {
  /** The hash of each, by its name. */
  models: Record<string, string>;
  query: string;
  /** The passages that they read. */
  read: string[];
  found: Pick<Hit, "pointer" | "score">[];
}

export interface MeaningOptions {
  models: LocalModels;
  hosted?: HostedSource | undefined;
  /** Says, in plain text, why a search fell short. */
  tell(notice: string): void;
  called?(call: LocalCall): void;
}

/** Search by words and vectors together, with the best hits reranked, for one turn or one command. */
export class Meaning implements ByMeaning {
  private readonly library: Indexed;
  private readonly options: MeaningOptions;
  private readonly told = new Set<string>();
  private readonly hosted: Vectors | undefined;

  constructor(library: Indexed, options: MeaningOptions) {
    this.library = library;
    this.options = options;
    this.hosted = options.hosted && new Vectors(library, "store", options.hosted);
  }

  async catchUp(scopes: TextScope[] = ["store", "transcript"], signal?: AbortSignal): Promise<void> {
    for (const scope of scopes) {
      const { models, used } = watched(this.options.models);
      const vectors = this.vectorsOf(scope, models);
      const backlog = vectors?.backlog() ?? 0;
      if (!vectors || backlog === 0 || backlog > LARGEST_BACKLOG) continue;
      const read = await vectors.fill(Number.MAX_SAFE_INTEGER, true, signal);
      if ("cause" in read) this.say(vectors, read);
      else if (Object.keys(used).length > 0)
        this.options.called?.({ models: used, query: "", read, found: [] });
    }
  }

  async expect(queries: string[]): Promise<void> {
    if (this.hosted?.blocks().size) await this.hosted.ofQueries(queries);
  }

  async rank(search: Search, asked: string, scope: TextScope, limit: number): Promise<Hit[]> {
    const { models, used } = watched(this.options.models);
    const vectors = this.vectorsOf(scope, models);
    const query = asked.slice(0, QUERY_CHARACTERS);
    const reranker = models.reranker && readsIt(models.reranker, query) ? models.reranker : null;
    if (!/[\p{L}\p{N}]/u.test(query) || (!vectors && !reranker)) return search.find(asked, scope, limit);

    const keywords = search.find(asked, scope, Math.max(limit, BY_WORDS));
    const candidates = new Candidates(search, query, scope, keywords);
    const shortfall = vectors ? await this.addNear(candidates, vectors, query) : null;
    if (vectors && shortfall) this.say(vectors, shortfall);
    if (vectors && vectors === this.hosted)
      this.options.hosted?.record(asked, keywords, candidates.near, shortfall);
    const read = await (reranker &&
      candidates.rerank(reranker).catch((error) => {
        this.tell(`The best passages were not reranked. ${failureOf(reranker, error).message}`);
        return [];
      }));
    const hits = candidates.ranked().slice(0, limit);
    const found = hits.map(({ pointer, score }) => ({ pointer, score }));
    if (Object.keys(used).length > 0) this.options.called?.({ models: used, query, read: read ?? [], found });
    return hits;
  }

  private vectorsOf(scope: TextScope, { embedding }: LocalModels): Vectors | undefined {
    if (scope === "store" && this.hosted) return this.hosted;
    return embedding && new Vectors(this.library, scope, localSource(this.library, embedding));
  }

  private async addNear(candidates: Candidates, vectors: Vectors, query: string): Promise<Shortfall | null> {
    const backlog = vectors.backlog();
    // The latest turns always lack vectors, since they are embedded behind the reply.
    const behind = backlog > (vectors.scope === "store" ? 0 : LARGEST_BACKLOG) ? behindBy(backlog) : null;
    const blocks = vectors.blocks();
    if (blocks.size === 0) return behind;
    const asked = await vectors.ofQueries([query]);
    if ("cause" in asked) return asked;
    const [vector] = asked;
    if (!vector) return behind;
    for (const block of blocks.values()) if (!fits(block, vector)) return changedModel(vectors.source.key);
    candidates.addNear(blocks, vector, await vectors.floor());
    return behind;
  }

  private say(vectors: Vectors, shortfall: Shortfall): void {
    if (vectors === this.hosted) this.options.hosted?.report(shortfall);
    else this.tell(noticeOf(shortfall, vectors.scope));
  }

  private tell(notice: string): void {
    if (!this.told.has(notice)) this.options.tell(notice);
    this.told.add(notice);
  }
}

function behindBy(passages: number): Shortfall {
  const message = `${count(passages, "passage has", "passages have")} no embedding yet. \`carrel maintain\` makes them.`;
  return { cause: "backlog", message };
}

function changedModel(binding: string): Shortfall {
  const message =
    `The vectors of ${binding} are not all of one size, so the name must now stand for another model. ` +
    "Delete the folder embeddings in Carrel's cache (CARREL_HOME), and run `carrel maintain`.";
  return { cause: "failed", message };
}
