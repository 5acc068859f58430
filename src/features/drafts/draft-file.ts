import { basename, parse } from "node:path";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { commandsIn } from "../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../kernel/operations/derived.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { afterReply, converse } from "../conversation/operations.ts";
import { extract } from "../holdings/extract/extract.ts";
import { nameFrom } from "./draft-command.ts";

/** As if she had pasted the file's text under `/draft`. */
export const draftFile = operation({
  name: "draft",
  does: "files the text of a document as a versioned draft, which never becomes evidence",
  returns: "the fields of `say`",
  needs: "session",
  input: z.object({
    file: z.string().describe("in any format that Carrel reads"),
    name: z.string().optional().describe("the draft's name (default: the file's)"),
  }),
  async run(context, { file, name = parse(file).name }) {
    const called = nameFrom(name);
    const read = await extract(basename(file), await context.read(file));
    if (!read.readable) throw new CarrelError("bad-input", `${code(file)} cannot be filed.`, read.reason);
    if (read.unreadPages?.length)
      context.warn(`These pages are pictures, and were not read: ${read.unreadPages.join(", ")}.`);
    return converse(context, asOneCommand(context.library, `/draft as ${called}\n\n${read.markdown}`), {});
  },
  json: ({ said }) => said,
  text: afterReply,
  verbatim: true,
  on: { cli: { usage: "<file> --name <name>" } },
});

/** A line of the document that looks like a command is only text, so its slash is escaped. */
function asOneCommand(library: LibraryView, message: string): Buffer {
  const bytes = Buffer.from(message);
  const slashes = commandsIn(message, commandsOf(library))
    .slice(1)
    .map(({ start }) => bytes.indexOf("/", start));
  const pieces = [0, ...slashes].map((from, at) => bytes.subarray(from, slashes[at]).toString());
  return Buffer.from(pieces.join("\\"));
}
