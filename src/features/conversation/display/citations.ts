import { clip, plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { sliceText } from "../../../base/core/span.ts";
import { bullets } from "../../../base/core/words.ts";
import {
  describeReference,
  FROM_PICTURE,
  type Reference,
  referenceTo,
} from "../../../kernel/library/citation.ts";
import { titleOf } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { linkTo } from "../../../kernel/proposals/display/quotation.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";

const INVENTED = "**no such source**";
const MISQUOTED = "**the quoted words are not in this passage**";
const SHORT_TITLE_CHARACTERS = 45;

/** A reply with each marker as "(Drake et al. 2013, p. 3)". Bare numbers would be taken for a quoted paper's own. */
export function withCitations(
  view: LibraryView,
  reply: Buffer,
  citations: Citation[],
  link = (reference: Reference, words: string): string =>
    view.forge ? linkTo(view, reference, words) : plain(words),
): string {
  const inText = (pointers: string[], pictured: string[] = []): string[] => {
    const byWork = new Map<string, Map<string, string>>();
    for (const pointer of pointers) {
      const reference = referenceTo(view, pointer);
      const { byline, page, retraction } = reference;
      const title = retraction ? titleOf(retraction.work) : reference.title;
      const name = byline?.replace(/[()]/g, "") ?? `“${clip(title, SHORT_TITLE_CHARACTERS)}”`;
      const marks =
        (pictured.includes(pointer) ? FROM_PICTURE : "") + (retraction ? `, **${retraction.fate}**` : "");
      const work = `${parsePointer(pointer).id} ${name}`;
      const places = byWork.get(work) ?? new Map<string, string>();
      const words = [places.size === 0 || !page ? name : "", page && `p. ${page}`].filter(Boolean).join(", ");
      if (!places.has(page + marks))
        byWork.set(work, places.set(page + marks, link(reference, words) + marks));
    }
    return [...byWork.values()].map((places) => [...places.values()].join(", "));
  };
  let [text, at] = ["", 0];
  for (const { start, end, pointers, invented, misquoted, pictured } of citations) {
    const named = [
      ...inText(pointers, pictured),
      ...(invented ? [INVENTED] : []),
      ...(misquoted ? [MISQUOTED] : []),
    ];
    text += `${sliceText(reply, { start: at, end: start })}(${named.join("; ")})`;
    at = end;
  }
  return text + sliceText(reply, { start: at, end: reply.length });
}

/** One line for each work that is cited, with the way to each of its passages, in the order of citing. */
export function sourcesOf(view: LibraryView, citations: Citation[]): string {
  const byWork = new Map<string, Reference[]>();
  for (const pointer of new Set(citations.flatMap(({ pointers }) => pointers))) {
    const { id } = parsePointer(pointer);
    byWork.set(id, [...(byWork.get(id) ?? []), referenceTo(view, pointer)]);
  }
  const passage = (reference: Reference): string => {
    const { page, place } = reference;
    return linkTo(view, reference, page ? `p. ${page}` : `line ${place?.lines.from ?? 1}`);
  };
  const lines = [...byWork.values()].flatMap(([first, ...rest]) =>
    first
      ? `${plain(describeReference({ ...first, page: null }))}: ${[first, ...rest].map(passage).join(", ")}`
      : [],
  );
  return bullets(lines);
}
