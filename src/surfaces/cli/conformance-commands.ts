import type { Command } from "commander";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

const DAY_SECONDS = 86_400;

export function conformanceCommands(program: Command, context: Context): void {
  program
    .command("conformance")
    .description("run the library's golden pairs on the renderers, or on a program of your own")
    .option("--renderer <id>", "only this format, such as render/json; with --command, render/v2 by default")
    .option("--command <command>", "a program that speaks the protocol of docs/conformance.md")
    .option("--timeout <seconds>", "how long that program may take", wholeNumber(1), 60)
    .action((options: { renderer?: string; command?: string; timeout: number }) =>
      context.withLibrary(async (library) => {
        const { conformance } = await import("../../features/migration/conformance/conformance.ts");
        const timeout = Math.min(options.timeout, DAY_SECONDS);
        const { value, text } = await conformance(library, { ...options, timeout, cwd: context.cwd });
        await context.terminal.result(value, () => text);
        if (!value.ok) context.exitCode = 1;
      }),
    );
}
