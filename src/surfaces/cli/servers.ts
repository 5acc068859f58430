import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { SET_UP_USAGE, SetUpInput } from "../../features/conversation/operations.ts";
import { type Operation, operation } from "../../kernel/operations/operation.ts";
import { withLibrary } from "../../kernel/operations/perform.ts";
import type { Terminal } from "./terminal.ts";

const Listen = z.object({
  host: z.string().optional().describe("the address to listen on (default: loopback)"),
  port: z.int().min(0).optional().describe("the port to listen on"),
});

function untilSignal(...names: NodeJS.Signals[]): Promise<unknown> {
  return Promise.race(names.map((name) => once(process, name)));
}

/** The commands that start another surface, and keep it going until they are stopped. */
export function serverCommands(terminal: Terminal, interruption: AbortController): Operation[] {
  const { streams } = terminal;
  const chat = operation({
    name: "chat",
    does: "talks with the library, turn by turn",
    needs: "session",
    input: SetUpInput,
    async run(context, setUp) {
      if (terminal.json)
        throw new CarrelError("usage", "`chat` is for people, and has no --json.", "Use `carrel say`.");
      await (await import("./chat.ts")).chat({ ...context, terminal, interruption }, setUp);
    },
    verbatim: true,
    on: { cli: { usage: SET_UP_USAGE } },
  });

  const web = operation({
    name: "web",
    does: "opens the library in a browser",
    returns: "`{url}`",
    needs: "machine",
    input: Listen.extend({
      allowHost: z.array(z.string()).optional().describe("other names by which this machine is reached"),
      open: z.boolean().optional().describe("open the link in your browser"),
    }),
    async run(call, options) {
      // What is wrong with the library is said here, before any browser opens.
      await withLibrary(call, (await import("../web/prepare.ts")).prepare);
      const { folder, machine, typedModel: model, warn } = call;
      const { serveWorkbench } = await import("../web/serve.ts");
      const { BackgroundUpkeep } = await import("../../features/upkeep/background.ts");
      const { url, isLocal, bench, close } = await serveWorkbench({ folder, machine, model }, options);
      if (!isLocal) warn("The connection is not encrypted, so use it only on a network that you trust.");
      const text = `Your library is at\n\n  ${url}\n\nWhoever has this link can act as you. Press Ctrl+C to stop.\n`;
      terminal.result({ url }, Buffer.from(text));
      if (options.open && streams.stdout.isTTY)
        (await import("../../base/external/browser.ts")).openInBrowser(url);
      const { allRunsEnded } = await import("../web/chat/runs.ts");
      // A terminal that closes may hang up twice, and a reply that was being written must still reach the record.
      const stay = (): void => {};
      process.on("SIGHUP", stay);
      const stopped = untilSignal("SIGINT", "SIGTERM", "SIGHUP");
      const upkeep = new BackgroundUpkeep(bench);
      await stopped;
      interruption.abort();
      await Promise.all([close(), upkeep.finish(), allRunsEnded()]);
      process.off("SIGHUP", stay);
    },
    on: { cli: { usage: "--host <host> --port <port> --allow-host <name...> --open" } },
  });

  const serve = operation({
    name: "serve",
    does: "runs Carrel as a GitHub App, or beside a Gitea",
    returns: "`{url}`",
    needs: "machine",
    input: Listen.extend({
      gitea: z
        .array(z.string())
        .optional()
        .describe("the libraries on a Gitea to attend, with the token in GITEA_BOT_TOKEN"),
      proxy: z.string().optional().describe("a smee channel that forwards webhooks, for development"),
    }),
    async run({ machine, warn }, options) {
      const { url, stop } = await (await import("../app/serve.ts")).serve(options, machine, warn);
      terminal.result({ url }, `Listening on ${url}`);
      await untilSignal("SIGINT", "SIGTERM");
      await stop();
    },
    on: { cli: { usage: "--gitea <url...> --host <host> --port <port> --proxy <url>" } },
  });

  const mcp = operation({
    name: "mcp",
    does: "serves the library to an assistant, by the Model Context Protocol on stdio",
    returns: "only the protocol",
    needs: "library",
    input: z.object({ role: z.string().default("assistant").describe("its role in roles.yml") }),
    async run(context, { role }) {
      const { serveMcp } = await import("../mcp/server.ts");
      await serveMcp(context, role, streams.stdin as Readable, streams.stdout as Writable);
      await context.library.repository.tidy();
    },
    on: { cli: { usage: "--role <name>" } },
  });
  return [chat, web, serve, mcp];
}
