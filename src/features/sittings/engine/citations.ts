import { parsePointer } from "../../../base/core/pointer.ts";
import { type Piece, textOf } from "../../../kernel/agents/calling/context.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import { isSourceInScope, type LibraryView } from "../../../kernel/library/view.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";

/** The passages that a turn cites in words, and that can still be read. */
export function citedIn(view: LibraryView, turn: string): string[] {
  const said = view.state.turns.get(turn);
  return said && !said.withdrawn ? passagesIn(view, said.answer?.citations ?? []) : [];
}

export function passagesIn(view: LibraryView, citations: Citation[]): string[] {
  return citations
    .flatMap(({ pointers, pictured = [] }) => pointers.filter((pointer) => !pictured.includes(pointer)))
    .filter((pointer) => isSourceInScope(view, pointer));
}

/**
 * A turn is quoted without its markers, whose numbers were its speaker's own. This puts each back, under the label that
 * the reader can cite; with no `sources`, as the work's name. `decided` are those of her decisions that the reader is
 * shown. Returns the citations too.
 */
export function withCitations(
  view: LibraryView,
  pieces: Piece[],
  sources: Sources | null,
  decided: string[],
): { pieces: Piece[]; citations: Citation[] } {
  const citations: Citation[] = [];
  const marker = (citation: Citation): string => {
    citations.push(citation);
    const marks = citation.pointers.map((pointer) => {
      if (!isSourceInScope(view, pointer) && !decided.includes(pointer))
        return "[a source that cannot be read now]";
      if (!sources) return `[${legible(describeReference(referenceTo(view, pointer)))}]`;
      return citation.pictured?.includes(pointer)
        ? `${sources.label(pointer, "picture")} [read from a picture]`
        : sources.label(pointer);
    });
    if (citation.invented) marks.push("[no such source]");
    if (citation.misquoted) marks.push("[the quoted words are not in that passage]");
    return marks.join("");
  };
  let marked = "";
  const cited = pieces.flatMap((piece): Piece[] => {
    if (typeof piece === "string" || !("pointer" in piece)) return [piece];
    const { kind, id, span } = parsePointer(piece.pointer);
    const all = (kind === "turn" && view.state.turns.get(id)?.answer?.citations) || [];
    const before = all.find(({ end }) => end === span?.start && marked !== `${id} ${end}`);
    const after = all.find(({ start }) => start === span?.end);
    marked = `${id} ${after?.end}`;
    return [...(before ? [marker(before)] : []), piece, ...(after ? [marker(after)] : [])];
  });
  return { pieces: cited, citations };
}

/** Passages under their labels, in `room` bytes. One that does not fit keeps its label, and is marked. */
export function shownWithin(sources: Sources, pointers: string[], room: number): Piece[] {
  let left = room;
  return pointers.flatMap((pointer) => {
    const pieces = sources.show(pointer);
    const bytes = Buffer.byteLength(pieces.map(textOf).join(""));
    if (bytes > left) return [pieces[0] ?? "", "(There was no room for its words here.)\n\n"];
    left -= bytes;
    return pieces;
  });
}
