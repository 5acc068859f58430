import { setTimeout as sleep } from "node:timers/promises";
import { homeFailure } from "./home-failure.ts";
import type { GitResult } from "./process.ts";

/** A push that outgrows this buffer is sent in chunks, which some servers and proxies refuse. */
export const PUSH_SETTINGS = [`http.postBuffer=${500 * 1024 * 1024}`];

export const PUSH_ATTEMPTS = 5;

/** Refusals that say nothing of permission: another writer held the branch, or the server stumbled. */
const TEMPORARY =
  /cannot lock ref|failed to (update ref|lock|delete)|incorrect old value|unpacker error|internal server error|fatal error in commit_refs|unable to determine if workflow can be created or updated/i;

/** A server that was reached, and failed or broke off. One that cannot be reached at all is not waited for. */
const STUMBLED =
  /(returned error:|HTTP) (429|5\d\d)|empty reply|transfer closed|connection reset|early EOF|unexpected disconnect|hung up unexpectedly|expected flush|bytes of (body|length header) /i;

/** A refusal that comes after git was let in, as a rate limit may. */
const RATIONED = /RPC failed; HTTP 403/;

const TRANSFER_ATTEMPTS = 3;

/** Whether a transfer that failed with these words is worth another try. An answer that was paid for may wait on it. */
export function isWorthRepeating(said: string, attempt: number): boolean {
  if (attempt >= TRANSFER_ATTEMPTS) return false;
  return RATIONED.test(said) || (STUMBLED.test(said) && homeFailure("", said).code === "home-unreachable");
}

export async function fetchPatiently(fetch: () => Promise<GitResult>): Promise<GitResult> {
  for (let attempt = 1; ; attempt++) {
    const result = await fetch();
    if (result.ok || !isWorthRepeating(result.stderr, attempt)) return result;
    await pauseAfter(attempt);
  }
}

export function isTemporary(refusal: string): boolean {
  return TEMPORARY.test(refusal);
}

/** The first pauses suit a lost race, and the last a server that needs a few seconds. */
export function pauseAfter(attempt: number): Promise<void> {
  return sleep(3 ** (attempt - 1) * (50 + Math.random() * 100));
}

/** Repeats a push while the refusal is a temporary one. */
export async function pushPatiently(push: (config: string[]) => Promise<GitResult>): Promise<GitResult> {
  for (let attempt = 1; ; attempt++) {
    const result = await push(PUSH_SETTINGS);
    if (result.ok || !isTemporary(result.stderr) || attempt === PUSH_ATTEMPTS) return result;
    await pauseAfter(attempt);
  }
}
