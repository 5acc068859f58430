import { CARREL } from "../../../base/core/actor.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { type Machine, timestamp } from "../../../base/core/machine.ts";
import { count } from "../../../base/core/words.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { textFor } from "../../disclosure/withdrawn.ts";
import type { EmbeddingSettings } from "../../library/governance/settings.ts";
import type { LibraryView } from "../../library/view.ts";
import type { EventOf } from "../../record/event.ts";
import { findingKey, isNews } from "../../record/state.ts";
import { similarityOf } from "../../search/embeddings/fusion.ts";
import type { VectorCache } from "../../search/embeddings/vector-cache.ts";
import type { Hit } from "../../search/search.ts";
import type { Caller } from "../calling/caller.ts";
import { estimateTokens } from "../calling/caps.ts";
import type { Shortfall } from "../calling/failure.ts";
import { type Embeddable, embeddableCopies, wordsToSend } from "./embeddable.ts";

/** A backlog of more passages than this is left to `carrel maintain`, so that no question waits or pays for it. */
export const LARGEST_BACKLOG = 200;
/** Nor may a backlog take more than this share of what the budgets leave, which the reply needs. */
const BACKLOG_SHARE = 0.25;
const TEXTS_PER_REQUEST = 64;
const QUERY_CHARACTERS = 2000;
const NEAREST = 30;

export const KEYWORDS_ONLY = "keywords-only";

export interface Nearest {
  /** For each query, the passages at or above the floor, best first. A score is a cosine similarity. */
  rankings: Hit[][];
  shortfall: Shortfall | null;
}

interface Text {
  hash: string;
  words: string;
}

type Holdings = LibraryView & {
  database: Sqlite;
  machine: Machine;
  openVectors(binding: string): VectorCache;
};

/** Finds passages of the holdings by meaning, for one turn or one search. It spends through its `Caller`. */
export class Embeddings {
  readonly settings: EmbeddingSettings;
  private readonly holdings: Holdings;
  private readonly caller: Caller;
  /** A service that has failed is not waited for again. */
  private failure: Shortfall | null = null;
  /** What is left of `wait-seconds`. All the searches of a turn share it, so a slow service cannot use up the reply's time. */
  private waitLeftMs: number;
  /** Held here because Node collects a timeout that only `AbortSignal.any` refers to. */
  private timeout: AbortSignal | null = null;
  private searching: Promise<unknown> = Promise.resolve();
  private readonly reported = new Set<string>();

  constructor(settings: EmbeddingSettings, holdings: Holdings, caller: Caller) {
    this.settings = settings;
    this.holdings = holdings;
    this.caller = caller;
    this.waitLeftMs = settings["wait-seconds"] * 1000;
  }

  /** The passages that have no vector on this machine, each wording once. */
  backlog(): Embeddable[] {
    return this.survey().backlog;
  }

  embedPassages(passages: Embeddable[]): Promise<Shortfall | null> {
    return this.embed("passages", this.textsOf(passages));
  }

  /** Searches take turns, or two at once would each pay for the same backlog. */
  nearest(queries: string[]): Promise<Nearest> {
    const search = this.searching.then(() => this.search(queries));
    this.searching = search.catch(() => undefined);
    return search;
  }

  /** Puts both rankings on the record, so that their fusion can be followed with no service. */
  record(query: string, keywords: Hit[], near: Hit[], shortfall: Shortfall | null): void {
    this.caller.retrieved({
      type: "retrieval.made",
      binding: this.settings.model,
      query: sha256(query),
      floor: this.settings.floor,
      keywords: keywords.map(({ pointer }) => pointer),
      near: near.map(({ pointer, score }) => ({ pointer, similarity: score })),
      shortfall: shortfall?.cause ?? null,
      turn: this.caller.turn,
      actor: CARREL,
    });
  }

  /** Raises a finding, once for a turn, or once a day where there is none. It is shown under the reply. */
  report(shortfall: Shortfall): void {
    const { machine, state } = this.holdings;
    const { turn } = this.caller;
    const about = `${shortfall.cause}:${turn ?? timestamp(machine.now()).slice(0, "yyyy-mm-dd".length)}`;
    const finding = { kind: KEYWORDS_ONLY, about, message: noticeOf(shortfall), turn };
    if (this.reported.has(about) || !isNews(state.findings.get(findingKey(finding)))) return;
    this.reported.add(about);
    this.caller.retrieved({ type: "finding.raised", ...finding, actor: CARREL });
  }

  private async search(queries: string[]): Promise<Nearest> {
    const none = (shortfall: Shortfall | null): Nearest => ({ rankings: queries.map(() => []), shortfall });
    const { backlog, embedded } = this.survey();
    const toEmbed = this.affordable(backlog);
    const behind = toEmbed.length < backlog.length ? behindBy(backlog.length) : null;
    if (embedded + toEmbed.length === 0) return none(behind);

    const asked = queries.map((query) => {
      const masked = disclosed(this.holdings, query).trim();
      const words = Buffer.from(masked.slice(0, QUERY_CHARACTERS)).toString();
      return { hash: sha256(words), words };
    });
    const began = performance.now();
    this.timeout = AbortSignal.timeout(Math.max(0, Math.ceil(this.waitLeftMs)));
    const queryFailure = await this.embed("queries", asked, this.timeout);
    const shortfall = queryFailure ?? behind ?? (await this.embed("passages", toEmbed, this.timeout));
    this.waitLeftMs -= performance.now() - began;
    if (queryFailure) return none(queryFailure);
    const rankings = this.withCache((cache) => this.rank(cache, asked));
    return "cause" in rankings ? none(rankings) : { rankings, shortfall };
  }

  /** The whole backlog if it is small and cheap enough to embed during a search, or else none of it. */
  private affordable(backlog: Embeddable[]): Text[] {
    if (backlog.length > LARGEST_BACKLOG) return [];
    const texts = this.textsOf(backlog);
    const tokens = estimateTokens(texts.map(({ words }) => ({ text: words }))) / BACKLOG_SHARE;
    return tokens <= this.caller.budget.room(this.settings.model, tokens).tokens ? texts : [];
  }

  private textsOf(passages: Embeddable[]): Text[] {
    return passages.map(({ pointer, hash }) => ({ hash, words: wordsToSend(this.holdings, pointer) }));
  }

  private survey(): { backlog: Embeddable[]; embedded: number } {
    const copies = [...embeddableCopies(this.holdings, this.holdings.database)];
    const all = new Map(copies.flatMap(({ passages }) => passages.map((passage) => [passage.hash, passage])));
    const backlog = this.withCache((cache) => cache.lacking([...all.values()]));
    return { backlog, embedded: all.size - backlog.length };
  }

  /** Each request's vectors are kept as they come, so a failure loses nothing that was paid for. */
  private async embed(
    of: EventOf<"texts.embedded">["of"],
    wanted: Text[],
    timeout: AbortSignal | null = null,
  ): Promise<Shortfall | null> {
    const distinct = new Map(wanted.filter(({ words }) => words !== "").map((text) => [text.hash, text]));
    const texts = this.withCache((cache) => cache.lacking([...distinct.values()]));
    for (let from = 0; from < texts.length; from += TEXTS_PER_REQUEST) {
      if (this.failure) return this.failure;
      const batch = texts.slice(from, from + TEXTS_PER_REQUEST);
      const words = batch.map((text) => text.words);
      const vectors = await this.caller.embed(this.settings.model, of, words, timeout);
      if ("cause" in vectors) {
        this.failure = timeout?.aborted ? tooSlow(this.settings) : vectors;
        return this.failure;
      }
      this.withCache((cache) => cache.put(batch.map(({ hash }, i) => ({ hash, vector: vectors[i] ?? [] }))));
    }
    return null;
  }

  /** One pass serves all the queries, and holds one copy's vectors at a time. */
  private rank(cache: VectorCache, queries: { hash: string }[]): Hit[][] | Shortfall {
    const { holdings, settings } = this;
    const asked = cache.vectorsOf(queries);
    const rankings = queries.map(({ hash }) => ({ query: asked.get(hash), best: [] as Omit<Hit, "text">[] }));
    for (const { id, name, passages } of embeddableCopies(holdings, holdings.database)) {
      const vectors = cache.vectorsOf(passages);
      for (const { query, best } of rankings) {
        for (const { pointer, hash } of passages) {
          const vector = vectors.get(hash);
          if (!query || !vector) continue;
          if (vector.length !== query.length) return changedModel(settings.model);
          // Rounded first, so that the figure on the record is the one that was held to the floor.
          const score = Number(similarityOf(query, vector).toFixed(4));
          if (score >= settings.floor)
            best.push({
              in: "store",
              id,
              pointer,
              name,
              score,
              section: "body",
              sectionWeight: 1,
              bibliography: false,
            });
        }
        best.sort((a, b) => b.score - a.score).splice(NEAREST);
      }
    }
    return rankings.map(({ best }) =>
      best.map((hit) => ({ ...hit, text: textFor("agent", holdings, hit.pointer) })),
    );
  }

  private withCache<Result>(work: (cache: VectorCache) => Result): Result {
    const cache = this.holdings.openVectors(this.settings.model);
    try {
      return work(cache);
    } finally {
      cache.close();
    }
  }
}

export function noticeOf({ message }: Shortfall): string {
  return `Some or all of the holdings were searched by keyword alone. ${message}`;
}

function tooSlow({ model, "wait-seconds": seconds }: EmbeddingSettings): Shortfall {
  const message =
    `${model} took more than ${count(seconds, "second")}. ` +
    "Run `carrel maintain` to embed the holdings ahead of time, or raise embeddings.wait-seconds in carrel.yml.";
  return { cause: "failed", message };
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
