import { type Block, blocksOf } from "../../../base/core/blocks.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { edited, excerptsAt } from "../../../base/core/ranges.ts";
import { sentencesIn } from "../../../base/core/sentences.ts";
import { type Excerpt, overlaps, type Span } from "../../../base/core/span.ts";
import { flattened } from "../../../base/core/words.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { type Retraction, retractionsAt } from "../../../kernel/disclosure/retracted.ts";
import { isSourceInScope, type LibraryView } from "../../../kernel/library/view.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type WrittenCitation, WrittenCitations } from "./written-citations.ts";

/** A sentence, heading, list item, table row or line of code, with what it cites. */
export interface Statement {
  span: Span;
  form: Block["kind"] | "quotation";
  /** Without its citations. */
  words: string;
  /** Its labels, each with those of its passages that are evidence. */
  labels: Citation[];
  written: WrittenCitation[];
  /** What its labels led to, that is evidence no more. */
  retracted?: Retraction[];
  /** The next sentence of its paragraph that cites something, or else the last, whose citation may be meant for it too. */
  neighbour?: Statement;
}

type Piece = Excerpt & Pick<Statement, "form"> & { block: number };

/**
 * Everything that a text says, in order. Only code's own words in a reply are left out. In a sitting's result a block
 * quotation is a seat's own prose, and no source's.
 */
export function statementsOf(
  view: LibraryView,
  text: Reading,
  { answer, sitting }: Partial<Turn> = {},
): Statement[] {
  const citations = (answer?.citations ?? []).map((citation) => ({
    ...citation,
    pointers: citation.pointers.filter((pointer) => isSourceInScope(view, pointer)),
  }));
  const written = new WrittenCitations(view);
  const pieces: Piece[] = [];
  const spans = text.sentences((markdown) => {
    pieces.push(...piecesOf(markdown));
    return pieces;
  });
  const at = new Map(pieces.map((piece) => [piece.start + text.span.start, piece]));
  const ends = new Map(pieces.map(({ block, end }) => [block, end + text.span.start]));
  const statements = spans
    .filter((span) => !answer?.framing.some(({ start, end }) => start <= span.start && span.start < end))
    .map((span) => {
      const { form: set = "prose", block = 0 } = at.get(span.start) ?? {};
      const form = sitting && set === "quotation" ? "prose" : set;
      // A block quotation has one label, at its end.
      const reach =
        form === "quotation" ? { start: span.start, end: (ends.get(block) ?? span.end) + 1 } : span;
      const sentence = text.text(span);
      const named = written.in(sentence);
      const labels = citations.filter((citation) => overlaps(citation, reach));
      const given = (answer?.citations ?? []).filter((citation) => overlaps(citation, reach));
      const retracted = retractionsAt(
        view,
        given.flatMap(({ pointers }) => pointers),
      );
      return {
        span,
        form,
        words: withoutCitations(sentence, named),
        labels,
        written: named,
        retracted,
        block,
      };
    });
  const citing = statements.filter(({ labels, written }) => labels.length + written.length > 0);
  return statements.map(({ block, ...statement }) => {
    const beside = citing.filter((other) => other.block === block);
    const neighbour = beside.find(({ span }) => span.start >= statement.span.start) ?? beside.at(-1);
    return { ...statement, neighbour };
  });
}

function piecesOf(markdown: string): Piece[] {
  const ranges = blocksOf(markdown).flatMap((block, place) => {
    const isQuoted = /^\s*>/.test(markdown.slice(markdown.lastIndexOf("\n", block.from - 1) + 1, block.from));
    const form: Piece["form"] = isQuoted && block.kind === "prose" ? "quotation" : block.kind;
    return sentencesIn(markdown, block).map((range) => ({ ...range, form, block: place }));
  });
  return excerptsAt(markdown, ranges).map((excerpt, at) => ({
    ...excerpt,
    form: ranges[at]?.form ?? "prose",
    block: ranges[at]?.block ?? 0,
  }));
}

/** A citation in brackets goes. One that is part of the sentence leaves "they" in its place. */
export function withoutCitations(sentence: string, citations: WrittenCitation[]): string {
  const edits = citations.map(({ from, to }) => ({
    from,
    to,
    text: /[([][^)\]]*$/.test(sentence.slice(0, from)) ? "" : "they",
  }));
  const bare = edited(sentence, edits).replace(/ ?[([](?:see|also|cf\.|e\.g\.|[,; ])*[)\]]/g, "");
  return flattened(bare).replace(/ ([.,;])(?= |$)/g, "$1");
}

export function passagesCited({ labels }: Statement): string[] {
  return [...new Set(labels.flatMap(({ pointers }) => pointers))];
}

/** Whether it is set as a quotation, and a passage that it cites has those very characters. */
export function isExactQuotation(view: LibraryView, statement: Statement, text: Reading): boolean {
  const bare = (words: string): string => flattened(plainText(words)).replace(/ ([.,;])(?= |$)/g, "$1");
  const words = bare(text.text(statement.span));
  const quoted = statement.form === "quotation" ? words : /^["“]([^"“”]+)["”]\.?$/.exec(words)?.[1];
  const parts = (pointer: string): string =>
    Reading.at(view, pointer)
      .quotations()
      .map((one) => one.text)
      .join("");
  return (
    quoted !== undefined && passagesCited(statement).some((pointer) => bare(parts(pointer)).includes(quoted))
  );
}
