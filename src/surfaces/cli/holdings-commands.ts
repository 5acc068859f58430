import { resolve } from "node:path";
import type { Command } from "commander";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { Added } from "../../features/holdings/add.ts";
import type { Context } from "./context.ts";
import { initCommand } from "./init-command.ts";

export function holdingsCommands(program: Command, context: Context): void {
  const { terminal } = context;

  initCommand(program, context);

  program
    .command("add")
    .description("propose PDF, Markdown, text, HTML, EPUB and DOCX files for the holdings")
    .argument("<path...>", "files or folders")
    .option("--merge", "accept them at once")
    .option("--reason <text>", "why they are added")
    .action((paths: string[], options: { merge?: boolean; reason?: string }) =>
      context.withSession(async (session) => {
        const { add } = await import("../../features/holdings/add.ts");
        const added = await add(
          session,
          paths.map((path) => resolve(context.cwd, path)),
          {
            ...options,
            model: context.model,
            progress: (message, share) => terminal.progress(message, share),
          },
        );
        await terminal.result(added, () => addedText(added));
      }),
    );
}

export function addedText({ files, proposal, merged, url }: Added): string {
  const lines = files.map(({ name, outcome, title, reason, flags }) => {
    const detail =
      outcome === "quarantined"
        ? reason
        : outcome === "shelved"
          ? title
          : `already held, or waiting${reason ? `, in quarantine. ${reason}` : ""}`;
    return `${outcome.padEnd(11)}  ${plain(name)}${detail ? `: ${plain(detail)}` : ""}${flags.length > 0 ? ` (${flags.join(", ")})` : ""}`;
  });
  const tally = (["shelved", "duplicate", "quarantined"] as const).flatMap((outcome) => {
    const number = files.filter((file) => file.outcome === outcome).length;
    return number === 0 ? [] : outcome === "duplicate" ? count(number, outcome) : `${number} ${outcome}`;
  });
  const waiting = `They wait in proposal ${proposal}. ${url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`}`;
  const next =
    proposal === null ? "Nothing new was proposed." : merged ? `Merged as proposal ${proposal}.` : waiting;
  return paragraphs(lines.join("\n"), `${series(tally)}. ${next}`);
}
