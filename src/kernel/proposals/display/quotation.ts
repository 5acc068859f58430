import { clip, plain } from "../../../base/core/markdown-text.ts";
import { quotedText } from "../../disclosure/reading.ts";
import { readable } from "../../disclosure/withdrawn.ts";
import { describeReference, type Reference, referenceTo, referenceUrl } from "../../library/citation.ts";
import { tableHeadsOf } from "../../library/table-heads.ts";
import type { LibraryView } from "../../library/view.ts";

const QUOTATION_CHARACTERS = 450;

/** Words that lead to a passage: a link, or with no forge to link to, the words and what `carrel show` takes. */
export function linkTo(view: LibraryView, reference: Reference, words: string): string {
  const url = referenceUrl(reference, view.forge ?? null);
  const short = reference.pointer.replace(/(?<=^doc:[0-9a-f]{12})[0-9a-f]+/, "");
  return url ? `[${plain(words)}](${url})` : `${plain(words)} \`${short}\``.trim();
}

/** Author, title and page. */
export function citationOf(view: LibraryView, pointer: string): string {
  const reference = referenceTo(view, pointer);
  return linkTo(view, reference, describeReference(reference));
}

export function wordsAt(view: LibraryView, pointer: string): string {
  if (!readable(view, pointer)) return "(These words were withdrawn.)";
  return clip(quotedText(view, pointer), QUOTATION_CHARACTERS);
}

/** Code copies the words from the pointer, so a quotation cannot be invented. */
export function quotationOf(view: LibraryView, pointer: string): string {
  const parts = [tableHeadsOf(view, pointer) ?? [], pointer].flat().map((one) => plain(wordsAt(view, one)));
  return `> ${parts.join("\n>\n> ")}\n>\n> — ${citationOf(view, pointer)}`;
}
