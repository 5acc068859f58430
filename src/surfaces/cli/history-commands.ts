import { access, constants, stat, writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { type Command, Option } from "commander";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { ExportFormat } from "../../features/history/export/export-conversation.ts";
import { OMISSIONS, type Omission } from "../../features/history/import/history.ts";
import type { Imported, Importing } from "../../features/history/import/import.ts";
import type { Context } from "./context.ts";

interface ExportOptions {
  format?: ExportFormat;
  output?: string;
}

export function historyCommands(program: Command, context: Context): void {
  importCommand(program, context);
  exportCommand(program, context);
}

function importCommand(program: Command, context: Context): void {
  const { terminal } = context;
  program
    .command("import")
    .description("record conversations from ChatGPT, Claude or elsewhere, calling no model")
    .argument(
      "<file>",
      "an export's zip, folder or conversations.json; or JSON Lines of {id, conversation, actor, at, text}",
    )
    .action((file: string) =>
      context.withSession(async (session) => {
        const { assertPrivate } = await import("../../kernel/operations/session.ts");
        await assertPrivate(session);
        const imported = await importFrom(context, file, {
          library: session.library,
          actor: session.actor,
          name: basename(file),
          progress: (message, share) => terminal.progress(message, share),
        });
        await terminal.result(imported, () => importedText(imported));
      }),
    );
}

async function importFrom(context: Context, file: string, importing: Importing): Promise<Imported> {
  const { importExport, importFile } = await import("../../features/history/import/import.ts");
  const { bufferSource, fileSource, folderMembers } = await import(
    "../../features/history/import/members.ts"
  );
  const path = resolve(context.cwd, file);
  const found =
    file === "-"
      ? null
      : await access(path, constants.R_OK).then(
          () => stat(path),
          () => null,
        );
  if (found?.isDirectory()) return importExport(importing, folderMembers(importing.name, path));
  // A pipe can only be read whole, and `read` also says what is wrong with a file that cannot be opened.
  return importFile(importing, found?.isFile() ? fileSource(path) : bufferSource(await context.read(file)));
}

function importedText({ turns, conversations, leftOut }: Imported): string {
  const omitted = (Object.keys(OMISSIONS) as Omission[]).flatMap((what) => {
    const [number, [one, many]] = [leftOut?.[what], OMISSIONS[what]];
    return number ? count(number, one, many) : [];
  });
  const nothing = leftOut
    ? "That export has no new turns."
    : "Every turn in that file is on the record already.";
  return paragraphs(
    turns === 0
      ? nothing
      : `Imported ${count(turns, "turn")}, with ${count(conversations, "new conversation")}.`,
    omitted.length > 0 && `Left out: ${series(omitted)}. Keep the export if you want them.`,
  );
}

function exportCommand(program: Command, context: Context): void {
  const exporting = program
    .command("export")
    .description("write a conversation as one file, or the catalogue for another program")
    .argument("<conversation>", "its id, such as c1")
    .addOption(
      new Option("--format <format>", "default: html if --output ends in .html, or else markdown").choices([
        "markdown",
        "html",
      ]),
    )
    .option("--output <file>", "write a new file, and do not print")
    .action((named: string, { format: asked, output }: ExportOptions) =>
      context.withLibrary(async (library) => {
        const { exportConversation } = await import("../../features/history/export/export-conversation.ts");
        const { conversationNamed } = await import("../../features/conversation/local-turn.ts");
        const format = asked ?? (/\.html?$/i.test(output ?? "") ? "html" : "markdown");
        const { id } = conversationNamed(
          library.state,
          named,
          "Give its id, such as c1, or else bibtex or csl-json.",
        );
        const { name, text } = exportConversation(library, id, format);
        await deliver(context, output, text, { conversation: id, format, name, text });
      }),
    );

  const catalogueOutput = (): string | undefined => {
    const { format, output } = exporting.opts<ExportOptions>();
    if (format) throw new CarrelError("usage", "--format is only for a conversation.", "Leave it out.");
    return output;
  };

  exporting
    .command("bibtex")
    .description("print the catalogue as BibTeX")
    .action(() =>
      context.withLibrary(async ({ main }) => {
        const { bibtexOf, citedWorks } = await import("../../features/holdings/bibliography.ts");
        const bibtex = bibtexOf(citedWorks(main));
        await deliver(context, catalogueOutput(), bibtex, { bibtex });
      }),
    );

  exporting
    .command("csl-json")
    .description("print the catalogue as CSL-JSON, for Zotero or Pandoc")
    .action(() =>
      context.withLibrary(async ({ main }) => {
        const { citedWorks, cslOf } = await import("../../features/holdings/bibliography.ts");
        const items = cslOf(citedWorks(main));
        await deliver(context, catalogueOutput(), `${JSON.stringify(items, null, 2)}\n`, items);
      }),
    );
}

async function deliver(
  context: Context,
  output: string | undefined,
  text: string,
  json: unknown,
): Promise<void> {
  const { terminal } = context;
  if (output === undefined || output === "-") {
    terminal.streams.stdout.write(terminal.json ? `${JSON.stringify(json)}\n` : text);
    return;
  }
  const file = resolve(context.cwd, output);
  await writeFile(file, text, { flag: "wx" }).catch((error: unknown) => {
    throw systemCode(error) === "EEXIST"
      ? new CarrelError(
          "bad-input",
          `${output} exists already.`,
          "Name a new file, or delete that one first.",
        )
      : new CarrelError(
          "bad-input",
          `${output} cannot be written.`,
          "Name a file in a folder that you can write to.",
        );
  });
  await terminal.result({ file }, () => `Wrote ${code(output)}.`);
}
