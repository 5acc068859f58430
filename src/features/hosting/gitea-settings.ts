import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";

/** Gitea itself listens on 3000. */
export const GITEA_SERVE_PORT = 3001;
export const GITEA_WEBHOOK_PATH = "/api/gitea/webhooks";

const REMEDIES = {
  GITEA_TOKEN:
    "In Gitea, under Settings > Applications, make a token that may read and write repository, issue and user, and set GITEA_TOKEN to it.",
  GITEA_BOT_TOKEN:
    "Sign in to Gitea as Carrel's own account. Under Settings > Applications, make a token that may read and write repository, issue and user, and set GITEA_BOT_TOKEN to it.",
  WEBHOOK_SECRET:
    "Set it to a long random word, such as `openssl rand -hex 20` prints. `carrel gitea setup` and `carrel serve` need the same one.",
};

export function giteaVariable({ env }: Machine, name: keyof typeof REMEDIES): string {
  const value = env[name]?.trim();
  if (!value) throw new CarrelError("usage", `${name} is not set.`, REMEDIES[name]);
  return value;
}
