import type { ProbotOctokit } from "probot";
import { z } from "zod";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { gitAuthorization } from "../../kernel/library/credentials.ts";

/** Long enough for a slow fetch that starts just before the renewal. */
const MARGIN_MS = 10 * 60_000;

const Token = z.object({ token: z.string(), expires_at: z.iso.datetime({ offset: true }) });

/**
 * Git's Authorization header, from a token that is good for one repository's contents and nothing else.
 * Probot's own `auth({ type: "installation" })` ignores its base URL and asks github.com, so this asks by hand.
 */
export function gitTokens(
  app: ProbotOctokit,
  grant: { installation: number; repository: number },
  machine: Machine,
): () => Promise<string> {
  let held = { header: "", renewAtMs: 0 };
  let asking: Promise<void> | null = null;

  async function renew(): Promise<void> {
    try {
      const { data, headers } = await app.request("POST /app/installations/{installation_id}/access_tokens", {
        installation_id: grant.installation,
        repository_ids: [grant.repository],
        permissions: { contents: "write" },
      });
      const { token, expires_at } = Token.parse(data);
      const nowMs = machine.now().getTime();
      // Its life is measured on GitHub's clock, in case this machine's is wrong.
      const lifeMs = Date.parse(expires_at) - (Date.parse(headers.date ?? "") || nowMs);
      held = { header: gitAuthorization(token), renewAtMs: nowMs + lifeMs - MARGIN_MS };
    } catch (error) {
      throw new CarrelError(
        "forge-failed",
        `GitHub gave Carrel no token for this repository (${messageOf(error)}).`,
        "Check that the App is still installed on it, and may write its contents.",
        { cause: error },
      );
    } finally {
      asking = null;
    }
  }

  return async () => {
    if (machine.now().getTime() >= held.renewAtMs) {
      asking ??= renew();
      await asking;
    }
    return held.header;
  };
}
