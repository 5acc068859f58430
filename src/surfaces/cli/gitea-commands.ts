import type { Command } from "commander";
import { bullets } from "../../base/core/words.ts";
import type { GiteaHome } from "../../features/hosting/setup/gitea.ts";
import { gitAuthorization } from "../../kernel/library/credentials.ts";
import { GITEA_SERVE_PORT, GITEA_WEBHOOK_PATH, giteaVariable } from "../app/gitea-settings.ts";
import { webAddress } from "../github-site.ts";
import type { Context } from "./context.ts";

const SERVER = `http://127.0.0.1:${GITEA_SERVE_PORT}`;

function describe({ url, dryRun, changes }: GiteaHome, bot: string): string {
  const list = bullets(changes);
  if (dryRun) return `Nothing was changed. Without --dry-run, Carrel would:\n\n${list}`;
  return [
    list,
    `Your library is at ${url}`,
    `Set GITEA_BOT_TOKEN to a token of the account ${bot}, keep WEBHOOK_SECRET as it is, and leave this running:`,
    `    carrel serve --gitea ${url}`,
    `Then ask a question at ${url}/issues/new`,
    "Gitea must be allowed to reach Carrel: see ALLOWED_HOST_LIST in docs/gitea.md. Anyone whom you add to the repository can read the whole transcript.",
  ].join("\n\n");
}

export function giteaCommands(program: Command, context: Context): void {
  const { terminal, machine } = context;

  program
    .command("gitea")
    .description("keep the library on your own Gitea")
    .command("setup")
    .description("make a private, protected repository the library's home, with your token in GITEA_TOKEN")
    .argument("<url>", "the repository, as in http://localhost:3000/ada/library")
    .option("--bot <login>", "the account that Carrel posts as", "carrel")
    .option("--server <url>", "where Gitea will reach `carrel serve`", SERVER)
    .option("--dry-run", "say what would change, and change nothing")
    .action(async (url: string, options: { bot: string; server: string; dryRun?: boolean }) => {
      const { giteaAddress } = await import("../../base/forge/address.ts");
      const { setUpGitea } = await import("../../features/hosting/setup/gitea.ts");
      const address = giteaAddress(url);
      const token = giteaVariable(machine, "GITEA_TOKEN");
      const home = await setUpGitea({
        folder: context.folder,
        machine,
        address,
        token,
        authorization: gitAuthorization(token),
        bot: options.bot,
        webhook: {
          url: `${webAddress("--server", options.server) ?? SERVER}${GITEA_WEBHOOK_PATH}`,
          secret: giteaVariable(machine, "WEBHOOK_SECRET"),
        },
        dryRun: options.dryRun ?? false,
        progress: (message) => terminal.progress(message),
      });
      await terminal.result(home, () => describe(home, options.bot));
    });
}
