import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import type { Failure } from "./refusal.ts";

/** What Carrel needs of an Octokit. Probot's and `@octokit/rest`'s both have it. */
export type ForgeOctokit = Pick<Octokit, "request" | "auth">;

export interface ApiRequest {
  method?: "GET" | "POST" | "PATCH" | "PUT" | "DELETE";
  /** Already encoded. */
  path: string;
  query?: Record<string, string | number>;
  body?: object;
  /** A media type, where the usual one will not do. */
  accept?: string;
}

/** `link` and `total` are the headers that tell of further pages. */
export type Outcome = { data: unknown; link: string; total: number } | { failure: Failure };

/** Later versions drop `merge_commit_sha`. */
const API_VERSION = "2022-11-28";
const TIMEOUT_MS = 30_000;

const Complaint = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), z.record(z.string(), z.unknown())])).catch([]),
});

async function failureOf(response: Response): Promise<Failure> {
  const complaint = Complaint.safeParse(await response.json().catch(() => null)).data;
  const details = (complaint?.errors ?? []).map((error) =>
    typeof error === "string" ? error : String(error.message ?? `${error.field} is ${error.code}`),
  );
  const said = [complaint?.message ?? `HTTP ${response.status}`, ...details].join(": ");
  return { status: response.status, said, headers: response.headers };
}

/** An error from Octokit itself: the network failed, or an App could not get its token. */
const Thrown = z.object({
  response: z.object({ status: z.number(), headers: z.record(z.string(), z.coerce.string()) }),
});

/**
 * Exactly one request. Probot's plugins would repeat a failed create, and sleep for up to an hour on a rate
 * limit, and the second cannot be turned off for one request. So they are shown every failure as a 400,
 * which they leave alone, and the real one is returned. A `token` is used in place of the client's own.
 */
export async function exchange(
  octokit: ForgeOctokit,
  baseUrl: string,
  request: ApiRequest,
  token: string | null,
): Promise<Outcome> {
  const { method = "GET", path, query = {}, body } = request;
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  const send: typeof fetch = octokit.request.endpoint.DEFAULTS.request?.fetch ?? fetch;
  let failure: Failure | undefined;
  async function watched(url: string, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    if (token !== null) headers.set("authorization", `token ${token}`);
    const response = await send(url, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return response;
    failure = await failureOf(response);
    return new Response(`HTTP ${response.status}`, { status: 400 });
  }
  try {
    const { data, headers, status } = await octokit.request({
      method,
      baseUrl,
      url: pairs.length === 0 ? path : `${path}?${pairs.join("&")}`,
      ...(body && { data: body }),
      headers: { "x-github-api-version": API_VERSION, ...(request.accept && { accept: request.accept }) },
      request: { fetch: watched, retries: 0 },
    });
    const paging = { link: headers.link ?? "", total: Number(headers["x-total-count"] ?? 0) };
    if (status === 204) return { data: null, ...paging };
    if (typeof data === "object") return { data, ...paging };
    return { failure: { status: 0, said: "the answer was cut short", headers: new Headers() } };
  } catch (error) {
    const response = Thrown.safeParse(error).data?.response;
    const headers = new Headers(response?.headers);
    return { failure: failure ?? { status: response?.status ?? 0, said: messageOf(error), headers } };
  }
}
