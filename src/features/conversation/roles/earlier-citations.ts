import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import { isSourceInScope, type LibraryView } from "../../../kernel/library/view.ts";
import type { Turn } from "../../../kernel/record/rows.ts";

/** Of the passages that the last reply cited, so many bytes are shown again. The rest are only named. */
const SHOWN_AGAIN_BYTES = 6000;

/** Keeps the citations of earlier replies alive, under this turn's labels. */
export class EarlierCitations {
  private readonly view: LibraryView;
  private readonly part: Part;
  private readonly sources: Sources;

  constructor(view: LibraryView, part: Part, sources: Sources) {
    this.view = view;
    this.part = part;
    this.sources = sources;
  }

  /** A turn's words, with a label wherever it cited a source. */
  inWordsOf(turn: Turn): Piece[] {
    const reading = Reading.at(this.view, pointerTo("turn", turn.id));
    let start = 0;
    const cited = (turn.answer?.citations ?? []).flatMap((citation) => {
      const before = reading.quotations({ start, end: citation.start });
      start = citation.end;
      const labels = this.citable(citation.pointers).map((pointer) =>
        this.sources.label(pointer, citation.pictured?.includes(pointer) ? "picture" : "words"),
      );
      return [...before, ...labels];
    });
    return reading.text() === "" ? [] : [...cited, ...reading.quotations({ start, end: reading.span.end })];
  }

  /** What the labels in these turns stand for. Each reply's works are numbered as she saw them listed under it. */
  explained(turns: Turn[]): Piece[] {
    const replies = turns.filter((turn) => this.citable(pointersOf(turn)).length > 0);
    const last = replies.at(-1);
    if (!last) return [];
    let room = SHOWN_AGAIN_BYTES;
    const again = this.citable(pointersOf(last)).filter((pointer) => {
      if (isPictured(last, pointer)) return false;
      const { start = 0, end = 0 } = parsePointer(pointer).span ?? {};
      room -= end - start;
      return room >= 0;
    });
    return [
      ...replies.map((reply, at) => {
        const back = replies.length - 1 - at;
        return `The sources under the ${back === 0 ? "last reply that had any" : `reply ${back} before that`}:\n${this.listed(reply)}\n`;
      }),
      ...again.flatMap((pointer) => this.sources.show(pointer)),
    ];
  }

  private listed(reply: Turn): string {
    const pointers = pointersOf(reply);
    const texts = [...new Set(pointers.map((pointer) => parsePointer(pointer).id))];
    const lines = texts.map((id, at) => {
      const own = this.citable(pointers.filter((pointer) => parsePointer(pointer).id === id));
      const references = own.map((pointer) => referenceTo(this.view, pointer));
      if (!references[0]) return `${at + 1}. (not a source that can be read now)\n`;
      const labels = references.map(({ pointer, page }) =>
        isPictured(reply, pointer)
          ? `${this.sources.label(pointer, "picture")} p. ${page} (a picture, which is not shown again unless you look)`
          : this.sources.label(pointer) + (page ? ` p. ${page}` : ""),
      );
      return `${at + 1}. ${legible(describeReference({ ...references[0], page: null }))}: ${labels.join(", ")}\n`;
    });
    return lines.join("");
  }

  private citable(pointers: string[]): string[] {
    return this.part.sees.includes("holdings")
      ? pointers.filter((one) => isSourceInScope(this.view, one))
      : [];
  }
}

function isPictured({ answer }: Turn, pointer: string): boolean {
  return answer?.citations.some(({ pictured }) => pictured?.includes(pointer)) ?? false;
}

function pointersOf({ answer }: Turn): string[] {
  return [...new Set(answer?.citations.flatMap(({ pointers }) => pointers))];
}
