import type { Readable, Writable } from "node:stream";
import type { Command } from "commander";
import type { Context } from "./context.ts";

export function mcpCommand(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("mcp")
    .description("serve the library to an assistant, by the Model Context Protocol on stdio")
    .option("--role <name>", "its role in roles.yml", "assistant")
    .action(({ role }: { role: string }) => {
      // Standard output is the protocol's alone, even for a failure.
      terminal.json = false;
      return context.withLibrary(async (library) => {
        const { serveMcp } = await import("../mcp/server.ts");
        await serveMcp(library, {
          role,
          version: program.version() ?? "",
          input: terminal.streams.stdin as Readable,
          output: terminal.streams.stdout as Writable,
          warn: (message) => terminal.warn(message),
        });
        await library.repository.tidy();
      });
    });
}
