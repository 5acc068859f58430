import { resolve } from "node:path";
import type { Command } from "commander";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { Transfer } from "../../features/sittings/voices/transfer.ts";
import type { Context } from "./context.ts";

function contents({ charter, memory }: Transfer): string {
  return `its charter (${series(charter)}) and ${count(memory, "line")} of memory`;
}

export function voiceCommands(program: Command, context: Context): void {
  const voices = program.command("voices").description("carry a voice from one library to another");

  voices
    .command("export")
    .description("write a voice's charter, memory and track record into a new folder")
    .argument("<name>")
    .argument("<dir>")
    .action((name: string, dir: string) =>
      context.withLibrary(async (library) => {
        const { exportVoice } = await import("../../features/sittings/voices/transfer.ts");
        const exported = await exportVoice(library, name, resolve(context.cwd, dir));
        await context.terminal.result(
          exported,
          () =>
            `Wrote ${exported.voice} to ${dir}, with ${contents(exported)}. A memory can tell of your conversations, so read it before you share it.`,
        );
      }),
    );

  voices
    .command("import")
    .description("propose a voice, re-created from an export or from a folder of Markdown")
    .argument("<dir>")
    .option("--reason <text>", "why")
    .option("--as <name>", "its name here (default: the name that it had)")
    .action((dir: string, options: { reason?: string; as?: string }) =>
      context.withSession(async (session) => {
        const { importVoice } = await import("../../features/sittings/voices/transfer.ts");
        const imported = await importVoice(session, resolve(context.cwd, dir), options);
        const { voice, proposal, skipped } = imported;
        await context.terminal.result(imported, () =>
          paragraphs(
            `Proposal ${proposal} would re-create ${voice} as a new expression, with ${contents(imported)}.`,
            skipped.length > 0 && `Left out, as empty or not Markdown: ${series(skipped)}.`,
            `Read it with \`carrel proposals ${proposal}\`, and ${session.library.forge ? "merge its pull request to approve it" : `approve it with \`carrel merge ${proposal}\``}.`,
          ),
        );
      }),
    );
}
