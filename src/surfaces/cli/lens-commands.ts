import { resolve } from "node:path";
import type { Command } from "commander";
import { code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { ImportedLenses } from "../../features/sittings/lenses/import.ts";
import type { Context } from "./context.ts";

export function lensCommands(program: Command, context: Context): void {
  const { terminal } = context;
  const lenses = program
    .command("lenses")
    .description("the frameworks through which a prism or a council looks");

  lenses
    .command("list", { isDefault: true })
    .description("list the lenses in force")
    .action(() =>
      context.withLibrary(async (library) => {
        const { lensesText } = await import("../../features/sittings/lenses/list.ts");
        await terminal.result({ lenses: library.main.rules.lenses() }, () => lensesText(library));
      }),
    );

  lenses
    .command("import")
    .description("propose a folder of Markdown files as lenses")
    .argument("<path...>", "folders or files")
    .requiredOption("--reason <text>", "why, for the record")
    .action((paths: string[], { reason }: { reason: string }) =>
      context.withSession(async (session) => {
        const { importLenses } = await import("../../features/sittings/lenses/import.ts");
        const imported = await importLenses(
          session,
          paths.map((path) => resolve(context.cwd, path)),
          reason,
        );
        await terminal.result(imported, () => importedText(imported));
        if (imported.files.every(({ outcome }) => outcome === "refused")) context.exitCode = 2;
      }),
    );
}

function importedText({ proposal, url, files }: ImportedLenses): string {
  const lines = files.map(({ name, lens, outcome, note }) =>
    `- ${code(name)}: ${outcome === "proposed" ? `proposed as **${lens}**` : outcome}. ${plain(note ?? "")}`.trimEnd(),
  );
  const decide = url ? `Decide it at ${url}` : `Approve it with \`carrel merge ${proposal}\`.`;
  return paragraphs(
    lines.join("\n"),
    proposal === null ? "Nothing was proposed." : `This is proposal ${proposal}. ${decide}`,
  );
}
