import { quotedText } from "../../agents/reading.ts";
import { clip, plain } from "../../core/markdown-text.ts";
import type { ForgeAddress } from "../../forge/forge.ts";
import { describeReference, referenceTo, referenceUrl } from "../../library/citation.ts";
import { type LibraryView, quotable } from "../../library/view.ts";

const QUOTATION_CHARACTERS = 450;

export type Shelf = LibraryView & { forge: ForgeAddress | null };

/** Title and page, as a link to the passage; with no forge to link to, followed by what `carrel show` takes. */
export function citationOf(shelf: Shelf, pointer: string): string {
  const reference = referenceTo(shelf, pointer);
  const [words, url] = [plain(describeReference(reference)), referenceUrl(reference, shelf.forge)];
  return url
    ? `[${words}](${url})`
    : `${words} \`${pointer.replace(/(?<=^doc:[0-9a-f]{12})[0-9a-f]+/, "")}\``;
}

export function wordsAt(view: LibraryView, pointer: string): string {
  if (!quotable(view, pointer)) return "(These words were withdrawn.)";
  return clip(quotedText(view, pointer), QUOTATION_CHARACTERS);
}

/** Code copies the words from the pointer, so a quotation cannot be invented. */
export function quotationOf(shelf: Shelf, pointer: string): string {
  return `> ${plain(wordsAt(shelf, pointer))}\n>\n> — ${citationOf(shelf, pointer)}`;
}
