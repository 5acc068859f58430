import { once } from "node:events";
import type { Command } from "commander";
import type { WebOptions } from "../web/serve.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

export function webCommand(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("web")
    .description("open the library in a browser")
    .option("--host <host>", "the address to listen on, for a LAN or Tailscale (default: loopback)")
    .option("--port <port>", "the port to listen on", wholeNumber(0))
    .option("--allow-host <name...>", "other names by which this machine is reached")
    .option("--open", "open the link in your browser")
    .action(async (options: WebOptions & { open?: boolean }) => {
      // What is wrong with the library is said here, before any browser opens.
      await context.withLibrary(async () => undefined);
      const { serveWorkbench } = await import("../web/serve.ts");
      const { folder, machine, model } = context;
      const { url, isLocal, close } = await serveWorkbench({ folder, machine, model }, options);
      if (!isLocal)
        terminal.warn("The connection is not encrypted, so use it only on a network that you trust.");
      if (terminal.json) await terminal.result({ url }, () => "");
      else
        terminal.streams.stdout.write(
          `Your library is at\n\n  ${url}\n\nWhoever has this link can act as you. Press Ctrl+C to stop.\n`,
        );
      if (options.open && terminal.streams.stdout.isTTY)
        (await import("../../base/external/browser.ts")).openInBrowser(url);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM"), once(process, "SIGHUP")]);
      context.interruption.abort();
      await close();
    });
}
