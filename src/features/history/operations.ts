import { basename } from "node:path";
import { z } from "zod";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { Output } from "../../kernel/operations/output-file.ts";
import { assertPrivate } from "../../kernel/operations/session.ts";
import { OMISSIONS, type Omission } from "./import/history.ts";
import type { Imported } from "./import/import.ts";

export const importHistory = operation({
  name: "import",
  does: "records conversations from ChatGPT, Claude or elsewhere, calling no model",
  returns: "`{conversations, turns}`; for an export, also `leftOut`",
  needs: "session",
  input: z.object({
    file: z
      .string()
      .describe(
        "an export's zip, folder, manifest or conversations.json; one conversation's JSON; or JSON Lines of {id, conversation, actor, at, text}",
      ),
  }),
  async run(context, { file }) {
    const { session, library, progress } = context;
    await assertPrivate(session);
    const { importPath } = await import("./import/import.ts");
    return importPath({ library, actor: session.actor, name: basename(file), progress }, context, file);
  },
  text: (imported) => importedText(imported),
  on: { cli: { usage: "<file>" } },
});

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

export const exportHistory = operation({
  name: "export",
  does: "writes a conversation or a draft as a document, or the catalogue for another program",
  returns:
    "`{conversation, format, name, text, personal}`, with `draft` and `version` for a draft; with `--output`, `{file}`; for Word, LaTeX, or pandoc with a style, `{file, beside, warnings}`",
  needs: "library",
  input: z.object({
    conversation: z
      .string()
      .describe("its id, such as c1, or a draft's name, such as chapter-2 or chapter-2-v1"),
    format: z
      .enum(["markdown", "html", "docx", "latex", "pandoc"])
      .optional()
      .describe("default: by the ending of --output (.html, .docx or .tex), or else markdown"),
    style: z
      .string()
      .optional()
      .describe("apa (Word's default), chicago, chicago-notes, vancouver, or a .csl file"),
    output: Output,
    personal: z.boolean().default(false).describe("include turns about personal matters"),
  }),
  run: async (context, input) => (await import("./export/export.ts")).exportFile(context, input),
  json: ({ value }) => value,
  text: ({ text }) => text,
  verbatim: true,
  on: { cli: { usage: "<conversation> --format <format> --style <style> --output <file> --personal" } },
});
