import { basename } from "node:path";
import { z } from "zod";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { deliver, Output } from "../../kernel/operations/output-file.ts";
import { assertPrivate } from "../../kernel/operations/session.ts";
import { conversationNamed } from "../conversation/local-turn.ts";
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
  does: "writes a conversation as one file, or the catalogue for another program",
  returns: "`{conversation, format, name, text, personal}`; with `--output`, `{file}`",
  needs: "library",
  input: z.object({
    conversation: z.string().describe("its id, such as c1"),
    format: z
      .enum(["markdown", "html"])
      .optional()
      .describe("default: html if --output ends in .html, or else markdown"),
    output: Output,
    personal: z.boolean().default(false).describe("include turns about personal matters"),
  }),
  async run(context, { conversation, output, ...input }) {
    const format = input.format ?? (/\.html?$/i.test(output ?? "") ? "html" : "markdown");
    const advice = "Give its id, such as c1, or else bibtex or csl-json.";
    const { id } = conversationNamed(context.library.state, conversation, advice);
    const { exportConversation } = await import("./export/export-conversation.ts");
    const { name, text, personal } = exportConversation(context.library, id, format, input.personal);
    if (personal > 0 && !input.personal)
      context.warn(
        `${count(personal, "turn about a personal matter was", "turns about a personal matter were")} left out. Add --personal to have everything.`,
      );
    return deliver(context, output, {
      content: text,
      value: { conversation: id, format, name, text, personal },
    });
  },
  json: ({ value }) => value,
  text: ({ text }) => text,
  verbatim: true,
  on: { cli: { usage: "<conversation> --format <format> --output <file> --personal" } },
});
