import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type ApiRequest, exchange, type ForgeOctokit, type Outcome } from "./exchange.ts";
import type { ForgeAddress } from "./forge.ts";
import { isDoubtful, parseAnswer, Refusal, rateLimitMs, refusedWith } from "./refusal.ts";

export type Query = Record<string, string | number>;

export interface Call<T> extends ApiRequest {
  /** Completes "Carrel could not …". */
  doing: string;
  shape: z.ZodType<T>;
  /** For a create: after a doubtful failure, finds what it made, so that it is not made twice. */
  recover?: () => Promise<T | null>;
}

export interface Page<T> {
  value: T;
  /** The query for the next page. Only the query is taken from a link, so the token goes to no other host. */
  next: Query | null;
}

export interface TransportOptions {
  address: ForgeAddress;
  octokit: ForgeOctokit;
  /** Values that must never be posted or shown. */
  secrets: string[];
  wait?: (ms: number) => Promise<void>;
}

const LONGEST_WAIT_MS = 61_000;
const RATE_LIMIT_WAITS = 2;
const BACKOFF_MS = [1000, 4000];
/** A new installation token takes a moment to reach all of GitHub's servers. */
const TOKEN_SETTLES_MS = 2000;

/** Reads may be answered by a server that has not yet heard of the latest writes. */
const LAG_MS = 5000;

const Repository = z.object({ id: z.int(), url: z.string(), private: z.boolean() });

/** Requests to one repository's forge: validated, and tried again only where that is safe. */
export class Transport {
  /** The repository's path in the API. */
  readonly repo: string;
  readonly #options: TransportOptions;
  #freshToken: string | null = null;

  constructor(options: TransportOptions) {
    this.#options = options;
    this.repo = `/repos/${encodeURIComponent(options.address.owner)}/${encodeURIComponent(options.address.repo)}`;
  }

  async send<T>(call: Call<T>): Promise<T> {
    return (await this.page(call)).value;
  }

  /** Null when the thing is gone. Lost access also gives 404, and must not pass for a deletion. */
  async find<T>(call: Call<T>): Promise<T | null> {
    try {
      return await this.send(call);
    } catch (error) {
      if (!refusedWith(error, 404, 410)) throw error;
      if (error.failure.status === 404) await this.repository();
      return null;
    }
  }

  waitOutLag(): Promise<void> {
    return (this.#options.wait ?? sleep)(LAG_MS);
  }

  /** Reads once more, a little later, if the answer lacks something that the forge has already shown to be there. */
  async unlessBehind<T>(read: () => Promise<T>, isBehind: (answer: T) => boolean): Promise<T> {
    const answer = await read();
    return isBehind(answer) ? this.waitOutLag().then(read) : answer;
  }

  /** One try, whose outcome does not matter. */
  async postOnce(path: string, body: object): Promise<void> {
    await this.#exchange({ method: "POST", path, body }, this.#freshToken);
  }

  repository(): Promise<z.infer<typeof Repository>> {
    return this.send({ doing: "read the repository", path: this.repo, shape: Repository });
  }

  /** The token of a client that signs in with one. */
  async token(): Promise<string> {
    return z.object({ token: z.string() }).parse(await this.#options.octokit.auth()).token;
  }

  /** Whether the client signs in as an App. It costs no request. */
  async isApp(): Promise<boolean> {
    const auth = await this.#options.octokit.auth({ type: "app" }).catch(() => null);
    return z.object({ type: z.literal("app") }).safeParse(auth).success;
  }

  async page<T>(call: Call<T>): Promise<Page<T>> {
    const { address, secrets, wait = sleep } = this.#options;
    let waits = 0;
    let retries = 0;
    let renewed = false;
    for (;;) {
      const asApp = call.path === "/app";
      const outcome = await this.#exchange(call, asApp ? null : this.#freshToken);
      if ("data" in outcome) {
        const value = parseAnswer(address, call.doing, call.shape, outcome.data);
        return { value, next: nextQuery(outcome.link) ?? nextByCount(call.query, value, outcome.total) };
      }
      const { failure } = outcome;
      const limit = rateLimitMs(failure);
      if (limit !== null && limit <= LONGEST_WAIT_MS && waits < RATE_LIMIT_WAITS) {
        waits += 1;
        await wait(limit);
      } else if (failure.status === 401 && !renewed && !asApp && (await this.#renewToken())) {
        renewed = true;
        await wait(TOKEN_SETTLES_MS);
      } else if (isDoubtful(failure)) {
        const backoff = BACKOFF_MS[retries];
        retries += 1;
        if (backoff !== undefined) await wait(backoff);
        const made = (await call.recover?.()) ?? null;
        if (made !== null) return { value: made, next: null };
        if (backoff === undefined) throw new Refusal(address, call.doing, failure, secrets);
      } else {
        throw new Refusal(address, call.doing, failure, secrets);
      }
    }
  }

  #exchange(request: ApiRequest, token: string | null = null): Promise<Outcome> {
    return exchange(this.#options.octokit, this.#options.address.api, request, token);
  }

  /** Probot's own `auth({ refresh })` ignores its base URL and always asks github.com, so this asks by hand. */
  async #renewToken(): Promise<boolean> {
    if (!(await this.isApp())) return false;
    const found = await this.#exchange({ path: `${this.repo}/installation` });
    const id = z.object({ data: z.object({ id: z.number() }) }).safeParse(found).data?.data.id;
    if (id === undefined) return false;
    const made = await this.#exchange({ method: "POST", path: `/app/installations/${id}/access_tokens` });
    this.#freshToken =
      z.object({ data: z.object({ token: z.string() }) }).safeParse(made).data?.data.token ?? null;
    return this.#freshToken !== null;
  }
}

function nextQuery(link: string): Query | null {
  const query = /<[^<>?]*\?([^<>]*)>;\s*rel="next"/.exec(link)?.[1];
  return query === undefined ? null : Object.fromEntries(new URLSearchParams(query));
}

/** Many of Gitea's listings give only their total. The size of a page is the server's to choose, so none is assumed. */
function nextByCount(query: Query | undefined, items: unknown, total: number): Query | null {
  const page = Number(query?.page ?? 1);
  const more = Array.isArray(items) && items.length > 0 && page * items.length < total;
  return more ? { ...query, page: page + 1 } : null;
}
