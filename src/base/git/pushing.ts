import { setTimeout as sleep } from "node:timers/promises";
import type { GitResult } from "./process.ts";

/** A push that outgrows this buffer is sent in chunks, which some servers and proxies refuse. */
export const PUSH_SETTINGS = [`http.postBuffer=${500 * 1024 * 1024}`];

export const PUSH_ATTEMPTS = 5;

/** Refusals that say nothing of permission: another writer held the branch, or the server stumbled. */
const TEMPORARY =
  /cannot lock ref|failed to (update ref|lock|delete)|incorrect old value|unpacker error|internal server error|fatal error in commit_refs|unable to determine if workflow can be created or updated/i;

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
