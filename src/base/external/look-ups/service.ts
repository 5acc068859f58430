import { setTimeout as sleep } from "node:timers/promises";
import type { CslRecord } from "../../citations/csl.ts";

const TRIES = 3;
const LONGEST_WAIT_MS = 60_000;
const FAILURES_BEFORE_GIVING_UP = 3;
const USER_AGENT = "Carrel (a personal research library)";

/** How time passes for a service. Tests supply their own. */
export interface Timing {
  now(): number;
  wait(ms: number): Promise<void>;
  timeoutMs: number;
}

export const REAL_TIME: Timing = { now: Date.now, wait: (ms) => sleep(ms), timeoutMs: 15_000 };

/** Reads a reply, or returns null for one that is worth asking for again. */
type Reader = (status: number, body: string) => Found | null;

/** A public web service, asked one thing at a time and no faster than it allows. One that keeps failing is left alone. */
export abstract class Service {
  private readonly base: string;
  private readonly timing: Timing;
  private gapMs: number;
  private notBefore = 0;
  private failures = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(base: string, gapMs: number, timing: Timing) {
    this.base = base.replace(/\/+$/, "");
    this.gapMs = gapMs;
    this.timing = timing;
  }

  /** Never rejects. */
  protected get(path: string, read: Reader): Promise<Found> {
    const found = this.queue.then(() => this.getWithRetries(path, read));
    this.queue = found;
    return found;
  }

  private async getWithRetries(path: string, read: Reader): Promise<Found> {
    if (this.failures >= FAILURES_BEFORE_GIVING_UP) return "failed";
    for (let tried = 0; tried < TRIES; tried++) {
      const waitMs = this.notBefore - this.timing.now();
      if (waitMs > LONGEST_WAIT_MS) return "failed";
      if (waitMs > 0) await this.timing.wait(waitMs);
      const { found, retryAfterMs } = await this.request(path, read);
      const backOffMs = found ? 0 : (retryAfterMs ?? 1000 * 2 ** tried);
      this.notBefore = this.timing.now() + Math.max(this.gapMs, backOffMs);
      if (found) {
        this.failures = found === "failed" ? this.failures + 1 : 0;
        return found;
      }
    }
    this.failures++;
    return "failed";
  }

  private async request(path: string, read: Reader): Promise<{ found: Found | null; retryAfterMs?: number }> {
    try {
      const response = await fetch(this.base + path, {
        headers: { "user-agent": USER_AGENT },
        signal: AbortSignal.timeout(this.timing.timeoutMs),
      });
      const { status, headers } = response;
      const body = await response.text();
      this.gapMs = Math.max(this.gapMs, announcedGapMs(headers));
      const isTemporary = status === 429 || status >= 500;
      return { found: isTemporary ? null : read(status, body), retryAfterMs: this.retryAfterMs(headers) };
    } catch {
      return { found: null };
    }
  }

  /** Retry-After is a number of seconds, or a date. */
  private retryAfterMs(headers: Headers): number | undefined {
    const value = headers.get("retry-after") ?? "";
    const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - this.timing.now();
    return Number.isNaN(ms) ? undefined : ms;
  }
}

function announcedGapMs(headers: Headers): number {
  const seconds = Number.parseFloat(headers.get("x-rate-limit-interval") ?? "");
  const gapMs = (1000 * seconds) / Number(headers.get("x-rate-limit-limit"));
  return Number.isFinite(gapMs) ? gapMs : 0;
}

/** What an outside catalogue says of a work. */
export interface Listing {
  title: string | null;
  authors: string[];
  year: number | null;
  /** Crossref's word for its kind, such as `journal-article`. */
  type: string | null;
  retracted: boolean;
  /** Its full record, where the catalogue gives one. */
  csl?: CslRecord;
  /** The notice of its retraction, where the catalogue names or dates one. */
  notice?: { doi: string | null; date: string | null };
}

/** `unlisted` is an answer: the catalogue has no such work. `failed` is the lack of one. */
export type Found = Listing | "unlisted" | "failed";
