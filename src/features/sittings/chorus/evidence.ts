import { plain, quote } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { isVeiled } from "../../../kernel/disclosure/personal-turns.ts";
import { quotedText, Reading } from "../../../kernel/disclosure/reading.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { mayRecall } from "../engine/standing.ts";
import { substanceOf } from "./substance.ts";

const SENTENCES_EACH = 25;

/** Its source is still held, or its turn is as it was said and belongs to no withheld sitting. */
export function isCitable(view: LibraryView, pointer: string): boolean {
  const { kind, id } = parsePointer(pointer);
  const turn = kind === "turn" ? view.state.turns.get(id) : null;
  if (!turn) return quotable(view, pointer);
  return (
    view.state.stands(turn) &&
    !isVeiled(view, id) &&
    (turn.sitting === undefined || mayRecall(view, turn.sitting))
  );
}

/**
 * Passages with their sentences numbered. One that `isShown` no longer, when a sitting resumes, keeps its numbers
 * and loses its words, so the answers already given still cite what they did.
 */
export class Evidence {
  readonly pieces: Numbering["pieces"] = [];
  private readonly numbering = new Numbering();
  private readonly isShown: (pointer: string) => boolean;

  constructor(view: LibraryView, passages: string[], isShown: (pointer: string) => boolean) {
    this.isShown = isShown;
    for (const pointer of passages) {
      const [reading, from] = [Reading.at(view, pointer), this.numbering.pieces.length];
      const heading = `From ${describeReference(referenceTo(view, pointer))}:`;
      const sentences = substanceOf(view, reading).slice(0, SENTENCES_EACH);
      if (sentences.length > 0) this.numbering.show(heading, reading, sentences);
      if (isShown(pointer)) this.pieces.push(...this.numbering.pieces.slice(from));
    }
  }

  pointers(sentences: number[]): string[] {
    return this.numbering.pointers(sentences).filter(this.isShown);
  }

  /** It cites at least one sentence, and none that was not shown. */
  wereAllShown(sentences: number[]): boolean {
    return sentences.length > 0 && sentences.every((number) => this.pointers([number]).length > 0);
  }
}

/** The words at a pointer, copied by code, and where they stand. */
export function cited(view: LibraryView, pointer: string): string {
  return `From ${plain(describeReference(referenceTo(view, pointer)))}:\n\n${quote(quotedText(view, pointer))}`;
}
