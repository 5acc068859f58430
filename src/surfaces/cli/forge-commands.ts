import { once } from "node:events";
import type { Command } from "commander";
import type { ServeOptions } from "../app/serve.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

export function forgeCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("serve")
    .description("run Carrel as a GitHub App, or beside a Gitea")
    .option("--gitea <url...>", "the libraries on a Gitea to attend, with the token in GITEA_BOT_TOKEN")
    .option("--host <host>", "the address to listen on (default: loopback)")
    .option("--port <port>", "the port to listen on", wholeNumber(0))
    .option("--proxy <url>", "a smee channel that forwards webhooks, for development")
    .action(async (options: ServeOptions) => {
      const { serve } = await import("../app/serve.ts");
      const server = await serve(options, context.machine, (message) => terminal.warn(message));
      await terminal.result({ url: server.url }, () => `Listening on ${server.url}`);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      await server.stop();
    });
}
