import { CARREL } from "../../../base/core/actor.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { type Machine, timestamp } from "../../../base/core/machine.ts";
import { count } from "../../../base/core/words.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { isPersonalText, personalNodes } from "../../disclosure/personal.ts";
import type { EmbeddingSettings } from "../../library/governance/settings.ts";
import type { LibraryView } from "../../library/view.ts";
import { findingKey, isNews } from "../../record/state.ts";
import type { HostedSource } from "../../search/embeddings/meaning.ts";
import { noticeOf } from "../../search/embeddings/vector-source.ts";
import { wordsAt } from "../../search/embeddings/wording.ts";
import type { Hit } from "../../search/search.ts";
import type { Caller } from "../calling/caller.ts";
import { estimateTokens } from "../calling/caps.ts";
import type { Shortfall } from "../calling/failure.ts";

/** A backlog that is embedded in passing may take this share of what the budgets leave. */
const BACKLOG_SHARE = 0.25;
const QUERY_CHARACTERS = 2000;

export const KEYWORDS_ONLY = "keywords-only";

/** The embedding service that carrel.yml names, for one turn or one command. It spends through its `Caller`. */
export class HostedEmbeddings implements HostedSource {
  readonly key: string;
  readonly floor: number;
  readonly isPaid = true;
  /** What is left of `wait-seconds`. All the searches of a turn share it, so a slow service cannot use up the reply's time. */
  waitLeftMs: number | null;
  private readonly settings: EmbeddingSettings;
  private readonly view: LibraryView & { machine: Machine };
  private readonly caller: Caller;
  /** A service that has failed is not waited for again. */
  private failure: Shortfall | null = null;
  /** Held here because Node collects a timeout that only `AbortSignal.any` refers to. */
  private readonly timeouts: AbortSignal[] = [];
  private readonly reported = new Set<string>();

  constructor(settings: EmbeddingSettings, view: LibraryView & { machine: Machine }, caller: Caller) {
    this.settings = settings;
    this.view = view;
    this.caller = caller;
    this.key = settings.model;
    this.floor = settings.floor;
    this.waitLeftMs = settings["wait-seconds"] * 1000;
  }

  get edition(): string {
    return sha256(JSON.stringify(personalNodes(this.view)));
  }

  /** Nothing hidden, no turn, and nothing at all of a passage that names a personal matter. */
  passage(pointer: string): string {
    const words = pointer.startsWith("doc:") ? wordsAt(this.view, pointer) : "";
    return isPersonalText(this.view, words) ? "" : words;
  }

  query(words: string): string {
    return Buffer.from(disclosed(this.view, words).trim().slice(0, QUERY_CHARACTERS)).toString();
  }

  affords(texts: string[]): boolean {
    const tokens = estimateTokens(texts.map((text) => ({ text }))) / BACKLOG_SHARE;
    return texts.length === 0 || tokens <= this.caller.budget.room(this.key, tokens).tokens;
  }

  async embed(texts: string[], of: "queries" | "passages"): Promise<number[][] | Shortfall> {
    if (this.failure) return this.failure;
    const began = performance.now();
    const timeout =
      this.waitLeftMs === null ? null : AbortSignal.timeout(Math.max(0, Math.ceil(this.waitLeftMs)));
    if (timeout) this.timeouts.push(timeout);
    const vectors = await this.caller.embed(this.key, of, texts, timeout);
    if (this.waitLeftMs !== null) this.waitLeftMs -= performance.now() - began;
    if ("cause" in vectors) this.failure = timeout?.aborted ? tooSlow(this.settings) : vectors;
    return this.failure ?? vectors;
  }

  record(query: string, keywords: Hit[], near: Hit[], shortfall: Shortfall | null): void {
    this.caller.retrieved({
      type: "retrieval.made",
      binding: this.key,
      query: sha256(query),
      floor: this.floor,
      keywords: keywords.map(({ pointer }) => pointer),
      near: near.map(({ pointer, score }) => ({ pointer, similarity: score })),
      shortfall: shortfall?.cause ?? null,
      turn: this.caller.turn,
      actor: CARREL,
    });
  }

  /** Raises a finding, once for a turn, or once a day where there is none. It is shown under the reply. */
  report(shortfall: Shortfall): void {
    const { machine, state } = this.view;
    const { turn } = this.caller;
    const about = `${shortfall.cause}:${turn ?? timestamp(machine.now()).slice(0, "yyyy-mm-dd".length)}`;
    const finding = { kind: KEYWORDS_ONLY, about, message: noticeOf(shortfall), turn };
    if (this.reported.has(about) || !isNews(state.findings.get(findingKey(finding)))) return;
    this.reported.add(about);
    this.caller.retrieved({ type: "finding.raised", ...finding, actor: CARREL });
  }
}

function tooSlow({ model, "wait-seconds": seconds }: EmbeddingSettings): Shortfall {
  const message =
    `${model} took more than ${count(seconds, "second")}. ` +
    "Run `carrel maintain` to embed the holdings ahead of time, or raise embeddings.wait-seconds in carrel.yml.";
  return { cause: "failed", message };
}
