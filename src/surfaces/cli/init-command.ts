import { resolve } from "node:path";
import type { Command } from "commander";
import { plain } from "../../base/core/markdown-text.ts";
import { askAboutLookUps } from "./ask-look-ups.ts";
import type { Context } from "./context.ts";

export function initCommand(program: Command, context: Context): void {
  program
    .command("init")
    .description("found a library in a new folder")
    .argument("<dir>")
    .option("--sample", "begin with a few notes on caffeine and sleep")
    .option("--look-ups", "let it ask Crossref and arXiv about new files")
    .option("--no-look-ups", "leave look-ups off, without asking")
    .action(async (folder: string, options: { sample?: boolean; lookUps?: boolean }) => {
      const { init } = await import("../../features/holdings/init.ts");
      const lookUps = options.lookUps ?? (await askAboutLookUps(context.terminal));
      const library = await init(resolve(context.cwd, folder), context.machine, { ...options, lookUps });
      const next = options.sample
        ? 'carrel say "How does caffeine affect sleep?"'
        : "carrel add PATH --merge";
      await context.terminal.result(
        { library },
        () => `Founded a library in ${plain(library)}.\n\nNext, from that folder: \`${next}\``,
      );
    });
}
