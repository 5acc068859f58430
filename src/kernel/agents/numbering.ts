import type { Span } from "../../base/core/span.ts";
import { UNREADABLE } from "../../base/core/unreadable.ts";
import { legible, type Reading } from "../disclosure/reading.ts";
import type { Piece } from "./calling/context.ts";

export interface Numbered {
  reading: Reading;
  span: Span;
}

/** Sentences this close together are neighbours: only white space and a list mark can lie between them. */
const NEIGHBOURING_BYTES = 2;

/** Code numbers the sentences that it shows, a model cites the numbers, and code turns them back into places. */
export class Numbering {
  readonly pieces: Piece[] = [];
  private readonly sentences: Numbered[] = [];

  /**
   * Shows sentences under a heading. `title` is what the `offline` rules know them by. Those of them that are only
   * `context` get no number, so they cannot be cited. Nor can the `lead`, which follows the heading.
   */
  show(
    heading: string,
    reading: Reading,
    spans: Span[] = reading.sentences(),
    title: string = heading,
    context: Span[] = [],
    lead: Piece[] = [],
  ): Shown {
    this.pieces.push(`${legible(heading)}\n`, ...lead);
    const sentences = spans.flatMap((span) => {
      const n = context.includes(span) ? null : this.sentences.push({ reading, span });
      this.pieces.push(n ? `{${n}} ` : "(no statement) ", ...reading.quotations(span), "\n");
      return n ? { n, text: reading.text(span) } : [];
    });
    this.pieces.push("\n");
    return { title, sentences };
  }

  /** In the order cited, with neighbours joined. A number that was never shown is dropped. */
  cited(numbers: number[]): Numbered[] {
    const wanted = new Set(numbers);
    const follows = (n: number): boolean => {
      const [before, after] = [this.sentences[n - 2], this.sentences[n - 1]];
      if (!before || !after || !wanted.has(n - 1) || !wanted.has(n)) return false;
      return before.reading === after.reading && after.span.start - before.span.end <= NEIGHBOURING_BYTES;
    };
    const runs = new Map<number, Numbered>();
    for (const n of wanted) {
      let [first, last] = [n, n];
      while (follows(first)) first--;
      while (follows(last + 1)) last++;
      const [from, to] = [this.sentences[first - 1], this.sentences[last - 1]];
      if (from && to)
        runs.set(first, { reading: from.reading, span: { start: from.span.start, end: to.span.end } });
    }
    return [...runs.values()];
  }

  /** Whether one of these sentences has a glyph that could not be read. */
  hasUnreadable(numbers: number[]): boolean {
    return this.cited(numbers).some(({ reading, span }) => reading.text(span).includes(UNREADABLE));
  }

  pointers(numbers: number[]): string[] {
    return this.cited(numbers).map(({ reading, span }) => reading.pointer(span));
  }
}

/** A retrieved passage as an agent sees it. `n` is unique across all the passages shown together. */
export interface Shown {
  title: string;
  sentences: { n: number; text: string }[];
}
