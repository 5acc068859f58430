import { clip } from "../../../base/core/markdown-text.ts";
import { hyphenated } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { transcriptHtml } from "./html.ts";
import { transcriptMarkdown } from "./markdown.ts";
import { type Transcript, transcriptOf } from "./transcript.ts";

const FORMATS = {
  markdown: { extension: "md", write: transcriptMarkdown },
  html: { extension: "html", write: transcriptHtml },
};
export type ExportFormat = keyof typeof FORMATS;

const NAME_CHARACTERS = 50;
/** Control characters could steer a terminal. They are replaced, since removing one could join its neighbours into markup. */
const CONTROLS = /[^\P{Cc}\t\n]/gu;

export function printable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(CONTROLS, "\ufffd");
}

/** A name for a conversation's file, without its ending. */
export function stemOf({ id, title }: Transcript): string {
  return hyphenated(`${id} ${clip(title, NAME_CHARACTERS)}`);
}

/** A conversation as one file that needs no other, and a name for it. */
export function exportConversation(
  view: LibraryView,
  conversationId: string,
  format: ExportFormat,
  withPersonal: boolean,
): { name: string; text: string } {
  const transcript = transcriptOf(view, conversationId, withPersonal);
  const { extension, write } = FORMATS[format];
  return { name: `${stemOf(transcript)}.${extension}`, text: printable(write(transcript)) };
}
