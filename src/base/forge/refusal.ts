import type { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import { clip } from "../core/markdown-text.ts";
import { redact } from "../core/secrets.ts";
import type { ForgeAddress } from "./forge.ts";

/** A request that failed. The status is 0 when no whole answer came. */
export interface Failure {
  status: number;
  /** The forge's own words. */
  said: string;
  headers: Headers;
}

/** A failure that may be temporary, and after which a write may or may not have happened. */
export function isDoubtful(failure: Failure): boolean {
  return failure.status === 0 || failure.status === 408 || failure.status >= 500;
}

/** How long a rate limit has to run, by the forge's own clock; null when the failure is not one. */
export function rateLimitMs({ status, said, headers }: Failure): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfter = Number(headers.get("retry-after") ?? Number.NaN);
  if (retryAfter >= 0) return retryAfter * 1000;
  const reset = Number(headers.get("x-ratelimit-reset"));
  if (headers.get("x-ratelimit-remaining") === "0" && reset > 0) {
    return Math.max(0, reset * 1000 - (Date.parse(headers.get("date") ?? "") || Date.now())) + 1000;
  }
  // GitHub asks for a minute when a secondary limit names no time.
  return status === 429 || /rate limit|abuse detection/i.test(said) ? 60_000 : null;
}

function forgeName(address: ForgeAddress): string {
  return address.kind === "gitea" ? "Gitea" : "GitHub";
}

function explain(address: ForgeAddress, doing: string, failure: Failure): [happened: string, remedy: string] {
  const forge = forgeName(address);
  const library = `${address.owner}/${address.repo}`;
  const said = failure.said === "" ? "" : ` (${failure.said})`;
  const limit = rateLimitMs(failure);
  if (limit !== null) {
    const minutes = Math.max(1, Math.round(limit / 60_000));
    return [
      `${forge} is limiting how often Carrel may call it, so Carrel could not ${doing}.`,
      `Try again in about ${minutes === 1 ? "a minute" : `${minutes} minutes`}.`,
    ];
  }
  if (isDoubtful(failure)) {
    return [
      `${forge} gave no usable answer when Carrel tried to ${doing}${said}.`,
      "Check the network, and try again in a few minutes.",
    ];
  }
  if (failure.status === 401) {
    return [
      `${forge} does not accept Carrel's token: it has expired, was revoked, or is mistyped.`,
      address.kind === "gitea"
        ? `Make a new one at ${address.web}/user/settings/applications.`
        : "Give Carrel a new token. In an Action, run the job again; for an App, check its key and that it is still installed.",
    ];
  }
  if (failure.status === 403) {
    return [
      `${forge} did not allow Carrel to ${doing} in ${library}${said}.`,
      address.kind === "gitea"
        ? "Check that the account may write there, and that its token may read and write repository, issue and user."
        : "Check that its token, workflow or App may write contents, issues, pull requests, and checks or statuses.",
    ];
  }
  if (failure.status === 404 || failure.status === 410) {
    return [
      `Carrel could not ${doing}, because ${forge} did not find it in ${library}.`,
      "Check the repository's name, that Carrel has access to it, and that the thing was not deleted.",
    ];
  }
  return [
    `${forge} refused when Carrel tried to ${doing}${said}.`,
    "Put right what it names, and try again.",
  ];
}

/** A failed request in words for people, keeping the failure for callers that expect some. */
export class Refusal extends CarrelError {
  readonly failure: Failure;

  constructor(address: ForgeAddress, doing: string, given: Failure, secrets: string[]) {
    const failure = { ...given, said: clip(redact(given.said, secrets), 300) };
    const code = rateLimitMs(failure) === null ? "forge-failed" : "rate-limited";
    super(code, ...explain(address, doing, failure));
    this.failure = failure;
  }
}

export function refusedWith(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && error.code === "forge-failed" && statuses.includes(error.failure.status);
}

/** What a request gives, or null when the forge refuses it with one of these statuses. */
export function unlessRefused<T>(request: Promise<T>, ...statuses: number[]): Promise<T | null> {
  return request.catch((error: unknown) => {
    if (refusedWith(error, ...statuses)) return null;
    throw error;
  });
}

/** The forge's answer, which must have the given shape. */
export function parseAnswer<T>(address: ForgeAddress, doing: string, shape: z.ZodType<T>, data: unknown): T {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new CarrelError(
    "forge-failed",
    `Carrel did not understand ${forgeName(address)}'s answer when it tried to ${doing}.`,
    `Check that ${address.api} is the address of its API, and that Carrel is up to date.`,
    { cause: parsed.error },
  );
}
