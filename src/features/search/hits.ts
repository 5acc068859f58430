import { plain } from "../../base/core/markdown-text.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import { paragraphs } from "../../base/core/words.ts";
import { excerptOf, type Reader } from "../../kernel/disclosure/disclose.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { waitingNotice } from "../../kernel/library/view.ts";
import { citationOf } from "../../kernel/proposals/display/quotation.ts";
import type { Hit } from "../../kernel/search/search.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { titleOfConversation } from "../conversation/conversations.ts";

const SNIPPET_CHARACTERS = 300;

/** Where each hit is, and its best sentence. What is kept for good links to a turn, and never quotes it. */
export function hitsText(view: LibraryView, query: string, hits: Hit[], reader: Reader): string {
  if (hits.length === 0) return paragraphs("Nothing was found.", waitingNotice(view));
  const lines = hits.map((hit, place) => {
    if (hit.in === "map") return `${place + 1}. On the map, ${hit.name}: ${plain(hit.text)}`;
    const snippet =
      hit.in === "store" || reader === "person" ? `\n   > ${plain(snippetOf(view, query, hit))}` : "";
    const where = hit.in === "store" ? ` · ${plain(hit.name)}` : ` · ${conversationOf(view, hit, reader)}`;
    return `${place + 1}. ${citationOf(view, hit.pointer)}${where}${snippet}`;
  });
  return lines.join("\n\n");
}

/** A name may be the words of a turn, so what is kept for good has only the conversation's number. */
function conversationOf(view: LibraryView, hit: Hit, reader: Reader): string {
  const id = view.state.turns.get(hit.id)?.conversation ?? "";
  return reader === "person"
    ? `in “${plain(titleOfConversation(view, id))}” (${id})`
    : `in conversation ${id}`;
}

/** The sentence of a hit that matches best, as plain text. */
export function snippetOf(view: LibraryView, query: string, hit: Pick<Hit, "text">): string {
  const terms = new Set(termsOf(query));
  const matches = (sentence: string): number => termsOf(sentence).filter((term) => terms.has(term)).length;
  const [best = hit.text] = sentencesOf(hit.text)
    .map(({ text }) => text)
    .sort((a, b) => matches(b) - matches(a));
  return excerptOf(view, plainText(best), SNIPPET_CHARACTERS);
}
