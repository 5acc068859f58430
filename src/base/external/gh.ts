import { execFile } from "node:child_process";
import type { Machine } from "../core/machine.ts";

const PATIENCE_MS = 10_000;

/** The token with which GitHub's own program is signed in to a host. Null when it is not, or is not installed. */
export function ghAuthToken(host: string, { env }: Machine): Promise<string | null> {
  if (!env.PATH) return Promise.resolve(null);
  return new Promise((resolve) => {
    const options = { env, timeout: PATIENCE_MS, windowsHide: true };
    execFile("gh", ["auth", "token", "--hostname", host], options, (error, stdout) =>
      resolve((!error && stdout.trim()) || null),
    );
  });
}
