import { basename } from "node:path";
import { z } from "zod";
import { operation } from "../../kernel/operations/operation.ts";
import { deliver, Output } from "../../kernel/operations/output-file.ts";
import { assertPrivate } from "../../kernel/operations/session.ts";
import { conversationNamed } from "../conversation/local-turn.ts";

export const importHistory = operation({
  name: "import",
  does: "records conversations from ChatGPT, Claude or elsewhere, calling no model",
  returns: "`{conversations, turns}`; for an export, also `leftOut`",
  needs: "session",
  input: z.object({
    file: z
      .string()
      .describe(
        "an export's zip, folder or conversations.json; or JSON Lines of {id, conversation, actor, at, text}",
      ),
  }),
  async run(context, { file }) {
    const { session, library, progress } = context;
    await assertPrivate(session);
    const { importFrom } = await import("./import/source.ts");
    return importFrom(context, file, { library, actor: session.actor, name: basename(file), progress });
  },
  text: async (imported) => (await import("./import/source.ts")).importedText(imported),
  on: { cli: { usage: "<file>" } },
});

export const exportHistory = operation({
  name: "export",
  does: "writes a conversation as one file, or the catalogue for another program",
  returns: "`{conversation, format, name, text}`; with `--output`, `{file}`",
  needs: "library",
  input: z.object({
    conversation: z.string().describe("its id, such as c1"),
    format: z
      .enum(["markdown", "html"])
      .optional()
      .describe("default: html if --output ends in .html, or else markdown"),
    output: Output,
  }),
  async run(
    context,
    { conversation, output, format = /\.html?$/i.test(output ?? "") ? "html" : "markdown" },
  ) {
    const { id } = conversationNamed(
      context.library.state,
      conversation,
      "Give its id, such as c1, or else bibtex or csl-json.",
    );
    const { name, text } = (await import("./export/export-conversation.ts")).exportConversation(
      context.library,
      id,
      format,
    );
    return deliver(context, output, { content: text, value: { conversation: id, format, name, text } });
  },
  json: ({ value }) => value,
  text: ({ text }) => text,
  verbatim: true,
  on: { cli: { usage: "<conversation> --format <format> --output <file>" } },
});
