import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CarrelError, messageOf } from "../../core/errors.ts";
import { clip } from "../../core/markdown-text.ts";
import { redact } from "../../core/secrets.ts";
import type { ForgeAddress } from "../forge.ts";
import { type Failure, isDoubtful, Refusal, rateLimitMs, refusedWith } from "../refusal.ts";
import { tokenAdvice } from "./token-advice.ts";

export interface AdminCall<T> {
  /** Completes "Carrel could not …". */
  doing: string;
  method?: "GET" | "POST" | "PATCH" | "PUT" | "DELETE";
  /** With its query, already encoded. */
  path: string;
  body?: object;
  shape: z.ZodType<T>;
}

export const IGNORED = z.unknown();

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

  /** Only a create is never sent twice. After one that failed, the command is repeated, and looks first. */
  async send<T>(call: AdminCall<T>): Promise<T> {
    let outcome = await this.#exchange(call);
    if ("failure" in outcome && isDoubtful(outcome.failure) && call.method !== "POST") {
      await sleep(RETRY_MS);
      outcome = await this.#exchange(call);
    }
    if ("failure" in outcome) throw this.#refusal(call.doing, outcome.failure);
    const parsed = call.shape.safeParse(outcome.data);
    if (parsed.success) return parsed.data;
    throw new CarrelError(
      "forge-failed",
      `Carrel did not understand GitHub's answer when it tried to ${call.doing}.`,
      `Check that ${this.address.api} is the address of its API, and that Carrel is up to date.`,
      { cause: parsed.error },
    );
  }

  /** Null when GitHub says that there is no such thing. */
  async find<T>(call: AdminCall<T>): Promise<T | null> {
    try {
      return await this.send(call);
    } catch (error) {
      if (refusedWith(error, 404)) return null;
      throw error;
    }
  }

  async list<T>(call: AdminCall<T[]>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const found = await this.send({ ...call, path: `${call.path}?per_page=${PAGE}&page=${page}` });
      items.push(...found);
      if (found.length < PAGE) return items;
    }
  }

  async #exchange({
    method = "GET",
    path,
    body,
  }: AdminCall<unknown>): Promise<{ data: unknown } | { failure: Failure }> {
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
    const said = clip(redact(failure.said, [this.#token]), 300);
    const refusal = new Refusal(this.address, doing, { ...failure, said });
    // The usual remedies are for a bot's token. This one is hers.
    if (failure.status === 401)
      refusal.message = `GitHub does not accept your token: it has expired, was revoked, or is mistyped. ${tokenAdvice(this.address)}`;
    if (failure.status === 403 && rateLimitMs(failure) === null)
      refusal.message = `GitHub did not allow your token to ${doing} (${said}). ${tokenAdvice(this.address)}`;
    return refusal;
  }
}
