import { resolve } from "node:path";
import type { Command } from "commander";
import { plain } from "../../core/markdown-text.ts";
import type { Context } from "./context.ts";

export function initCommand(program: Command, context: Context): void {
  program
    .command("init")
    .description("found a library in a new folder")
    .argument("<dir>")
    .option("--sample", "begin with a few notes on caffeine and sleep")
    .action(async (folder: string, options: { sample?: boolean }) => {
      const { init } = await import("../../commands/init.ts");
      const library = await init(resolve(context.cwd, folder), context.machine, options);
      const next = options.sample
        ? 'carrel say "How does caffeine affect sleep?"'
        : "carrel add PATH --merge";
      await context.terminal.result(
        { library },
        () => `Founded a library in ${plain(library)}.\n\nNext, from that folder: \`${next}\``,
      );
    });
}
