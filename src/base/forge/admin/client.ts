import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "../../core/errors.ts";
import { graphqlPath } from "../address.ts";
import type { ForgeAddress } from "../forge.ts";
import { type Failure, isDoubtful, parseAnswer, Refusal, rateLimitMs } from "../refusal.ts";
import { tokenAdvice } from "./token-advice.ts";

type Method = "GET" | "POST" | "PATCH" | "PUT" | "DELETE";

const TIMEOUT_MS = 30_000;
const RETRY_MS = 1000;
const PAGE = 100;

const Complaint = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), z.object({ message: z.string() })])).catch([]),
});

/**
 * GitHub's API, with a person's own token. It is apart from `Forge`, so that nothing that answers a turn holds a way
 * to change a repository's settings. It cannot merge either.
 * In each method, `doing` completes "Carrel could not …", and `path` is already encoded.
 */
export class AdminClient {
  readonly address: ForgeAddress;
  /** The repository's path in the API. */
  readonly repo: string;
  /** As the last answer listed them. Null for a fine-grained token, which has none. */
  scopes: string[] | null = null;
  readonly #token: string;

  constructor(address: ForgeAddress, token: string) {
    this.address = address;
    this.repo = `/repos/${encodeURIComponent(address.owner)}/${encodeURIComponent(address.repo)}`;
    this.#token = token;
  }

  async read<T>(doing: string, path: string, shape: z.ZodType<T>): Promise<T> {
    return parseAnswer(this.address, doing, shape, await this.send(doing, "GET", path));
  }

  async list<T>(doing: string, path: string, shape: z.ZodType<T[]>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const found = await this.read(doing, `${path}?per_page=${PAGE}&page=${page}`, shape);
      items.push(...found);
      if (found.length < PAGE) return items;
    }
  }

  /** On GitHub Enterprise Server it lies beside the REST API, not under it. */
  async graphql<T>(doing: string, request: object, shape: z.ZodType<T>): Promise<T> {
    const path = graphqlPath(this.address);
    return parseAnswer(this.address, doing, shape, await this.send(doing, "POST", path, request));
  }

  /** A doubtful failure is tried once more, unless it was a create: the next run looks first for what that made. */
  async send(doing: string, method: Method, path: string, body?: object): Promise<unknown> {
    let outcome = await this.#exchange(method, path, body);
    if ("failure" in outcome && isDoubtful(outcome.failure) && method !== "POST") {
      await sleep(RETRY_MS);
      outcome = await this.#exchange(method, path, body);
    }
    if ("failure" in outcome) throw this.#refusal(doing, outcome.failure);
    return outcome.data;
  }

  async #exchange(
    method: Method,
    path: string,
    body?: object,
  ): Promise<{ data: unknown } | { failure: Failure }> {
    try {
      const response = await fetch(`${this.address.api}${path}`, {
        method,
        headers: {
          accept: "application/vnd.github+json",
          authorization: `token ${this.#token}`,
          "user-agent": "carrel",
          "x-github-api-version": "2022-11-28",
          ...(body && { "content-type": "application/json" }),
        },
        body: body ? JSON.stringify(body) : null,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const { ok, status, headers } = response;
      const data: unknown = await response.json().catch(() => null);
      if (ok) {
        this.scopes = headers.get("x-oauth-scopes")?.split(/,\s*/) ?? null;
        return { data };
      }
      const { message = `HTTP ${status}`, errors = [] } = Complaint.safeParse(data).data ?? {};
      const details = errors.map((error) => (typeof error === "string" ? error : error.message));
      return { failure: { status, said: [message, ...details].join(": "), headers } };
    } catch (error) {
      return { failure: { status: 0, said: messageOf(error), headers: new Headers() } };
    }
  }

  #refusal(doing: string, failure: Failure): Refusal {
    const refusal = new Refusal(this.address, doing, failure, [this.#token]);
    // The usual remedies are for a bot's token. This one is hers.
    if (failure.status === 401)
      refusal.message = `GitHub does not accept your token: it has expired, was revoked, or is mistyped. ${tokenAdvice(this.address)}`;
    if (failure.status === 403 && rateLimitMs(failure) === null)
      refusal.message = `GitHub did not allow your token to ${doing} (${refusal.failure.said}). ${tokenAdvice(this.address)}`;
    return refusal;
  }
}
