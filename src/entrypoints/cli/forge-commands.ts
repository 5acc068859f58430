import { once } from "node:events";
import type { Command } from "commander";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

export function forgeCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("serve")
    .description("run Carrel as a GitHub App")
    .option("--host <host>", "the address to listen on (default: loopback)")
    .option("--port <port>", "the port to listen on", wholeNumber(0))
    .option("--proxy <url>", "a smee channel that forwards webhooks, for development")
    .action(async (options: { host?: string; port?: number; proxy?: string }) => {
      const { serve } = await import("../app/serve.ts");
      const server = await serve(options, context.machine, (message) => terminal.warn(message));
      await terminal.result({ url: server.url }, () => `Listening on ${server.url}`);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      await server.stop();
    });
}
