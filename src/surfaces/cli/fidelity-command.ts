import type { Command } from "commander";
import type { Context } from "./context.ts";

export function fidelityCommand(program: Command, context: Context): void {
  program
    .command("fidelity")
    .description("score ways of assembling a context by how many fixed questions can still be answered")
    .argument("[codec...]", "such as turn/v2 (default: all that are installed)")
    .action((ids: string[]) =>
      context.withLibrary(async (library) => {
        const { codecsNamed, fidelity, fidelityText } = await import("../../features/fidelity/fidelity.ts");
        const codecs = await fidelity(library, codecsNamed(ids));
        await context.terminal.result({ codecs }, () => fidelityText(codecs));
      }),
    );
}
