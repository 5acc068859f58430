import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Machine } from "../core/machine.ts";

const TIMEOUT_MS = 10_000;

/** The token with which GitHub's own program is signed in to a host. Null when it is not, or is not installed. */
export async function ghAuthToken(host: string, { env }: Machine): Promise<string | null> {
  if (!env.PATH) return null;
  const options = { env, timeout: TIMEOUT_MS, windowsHide: true };
  const asked = promisify(execFile)("gh", ["auth", "token", "--hostname", host], options);
  return (await asked.catch(() => null))?.stdout.trim() || null;
}
