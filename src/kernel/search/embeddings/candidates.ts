import { readsIt } from "../../../base/local-models/language.ts";
import type { Reranker } from "../../../base/local-models/models.ts";
import type { Hit, Search } from "../search.ts";
import { queryTerms, termsOf } from "../terms.ts";
import { fuse, type Signals } from "./fusion.ts";
import { type Block, cosineAt, nearestIn } from "./matrix.ts";
import type { TextScope } from "./vectors.ts";
import { wordsAtOnce, wordsInContext } from "./wording.ts";

const NEAREST = 30;
/** Some of the nearest may not be shown, so more are read. */
const NEAREST_READ = 300;
/** Reranking is nearly all of a search's time. */
const RERANKED: Record<TextScope, number> = { store: 20, transcript: 30 };
/** A query of so few terms, unless it asks a question, is a name, a number or a phrase, and is meant as it is written. */
const SHORT_QUERY = 3;
/** A passage that is not among the keyword hits is taken to match this share as well as the last of them. */
const BELOW_THE_LAST = 0.5;

type Candidate = Signals & { hit: Hit };

/** The passages that one query may find, and what each way of searching makes of them. */
export class Candidates {
  /** Those at or above the floor, best first. A score is a cosine. */
  readonly near: Hit[] = [];
  private readonly search: Search;
  private readonly query: string;
  private readonly scope: TextScope;
  private readonly byKey = new Map<number, Candidate>();

  constructor(search: Search, query: string, scope: TextScope, keywords: Hit[]) {
    this.search = search;
    this.query = query;
    this.scope = scope;
    const terms = queryTerms(query);
    const isPhrase = terms.length <= SHORT_QUERY && !query.includes("?");
    const isExact = ({ text, bibliography }: Hit): boolean => {
      const held = isPhrase && !bibliography ? new Set(termsOf(text)) : null;
      return held !== null && terms.every((term) => held.has(term));
    };
    for (const hit of keywords) this.add(hit, hit.score / (keywords[0]?.score || 1), isExact(hit));
  }

  addNear(blocks: Map<string, Block>, vector: Float32Array, floor: number): void {
    const { search, query, scope } = this;
    const copies = scope === "store" ? search.copies() : undefined;
    const among = copies ? copies.flatMap((id) => blocks.get(id) ?? []) : blocks.values();
    const cosineOf = ({ id, key }: Hit): number | null => {
      const block = blocks.get(id);
      return block ? cosineAt(block, key, vector) : null;
    };
    const unlisted = BELOW_THE_LAST * Math.min(1, ...[...this.byKey.values()].map(({ words }) => words));
    for (const hit of search.at(query, scope, nearestIn(among, vector, floor, NEAREST_READ), NEAREST)) {
      this.near.push({ ...hit, score: Number(cosineOf(hit)?.toFixed(4)) });
      const known = this.byKey.get(hit.key) ?? this.add(hit, unlisted, false);
      known.hit = { ...known.hit, isNear: true };
    }
    for (const candidate of this.byKey.values()) {
      const cosine = cosineOf(candidate.hit);
      candidate.closeness = cosine === null ? null : (cosine - floor) / (1 - floor || 1);
    }
  }

  /** Has the best so far judged, and gives the pointers of what the reranker read. */
  async rerank(reranker: Reranker): Promise<string[]> {
    const { search, query, scope } = this;
    const best = this.ranked().slice(0, RERANKED[scope]);
    const judged = (best.length > 1 ? best : []).flatMap((hit) => {
      // A turn is often the answer to the one before it, and means little alone.
      const before = scope === "transcript" ? search.at(query, scope, [hit.key - 1], 1) : [];
      const pointers = [...before, hit].map(({ pointer }) => pointer);
      const text = pointers
        .map((pointer) => wordsInContext(search.view, pointer, wordsAtOnce(search.view, pointer)))
        .join("\n");
      return readsIt(reranker, text) ? { key: hit.key, pointers, text } : [];
    });
    if (judged.length === 0) return [];
    const odds = await reranker.score(
      query,
      judged.map(({ text }) => text),
    );
    for (const [i, { key }] of judged.entries()) {
      const candidate = this.byKey.get(key);
      if (candidate) candidate.odds = odds[i] ?? null;
    }
    return [...new Set(judged.flatMap(({ pointers }) => pointers))];
  }

  /** Best first. */
  ranked(): Hit[] {
    const candidates = [...this.byKey.values()];
    if (candidates.every(({ closeness, odds }) => closeness === null && odds === null))
      return candidates.map(({ hit }) => hit);
    const scores = fuse(this.scope, candidates);
    return candidates
      .map(({ hit }, i) => ({ ...hit, score: scores[i] ?? 0 }))
      .sort((a, b) => b.score - a.score);
  }

  private add(hit: Hit, words: number, isExact: boolean): Candidate {
    const candidate = { hit, words, isExact, section: hit.sectionWeight, closeness: null, odds: null };
    this.byKey.set(hit.key, candidate);
    return candidate;
  }
}
