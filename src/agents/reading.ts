import { withoutMailTail } from "../core/mail.ts";
import { plainText } from "../core/plain-text.ts";
import { type Pointer, parsePointer, pointerTo } from "../core/pointer.ts";
import { sentencesOf } from "../core/sentences.ts";
import { type Excerpt, overlaps, type Span, sliceText, without } from "../core/span.ts";
import { visibleSpans } from "../core/visible.ts";
import type { LibraryView } from "../library/view.ts";
import type { Quotation } from "./calling/context.ts";

const HTML_BESIDES_PAGE_MARKS = /(?<!\\)<(?!!-- page )[!a-z]/i;
/** A copy never changes, so it is filtered once for as long as its library is open. */
const FILTERED = new WeakMap<LibraryView["state"], Map<string, Span[] | null>>();

/**
 * A stretch of unchanging text as a model may read it: without what is hidden from people, without directions to
 * Carrel, and without the citation markers of an earlier reply, whose numbers stand for nothing now. Spans count from the text's start.
 */
export class Reading {
  readonly kind: Pointer["kind"];
  readonly id: string;
  readonly span: Span;
  private readonly bytes: Buffer;
  private readonly legible: Span[];

  private constructor(pointer: Pointer, bytes: Buffer, legible: Span[]) {
    this.kind = pointer.kind;
    this.id = pointer.id;
    this.span = pointer.span ?? { start: 0, end: bytes.length };
    this.bytes = bytes;
    this.legible = legible;
  }

  static at({ state }: LibraryView, pointerText: string): Reading {
    const pointer = parsePointer(pointerText);
    const bytes = state.texts.bytes(pointerText) ?? Buffer.alloc(0);
    if (pointer.kind !== "turn") {
      const inWhole = pointer.kind === "doc" ? visibleInCopy(state, pointer.id) : null;
      const visible = inWhole ?? shift(visibleSpans(bytes.toString(), false), pointer.span?.start ?? 0);
      return new Reading(pointer, bytes, visible);
    }
    // Whether part of a turn is hidden can depend on what stands around it.
    const whole = state.texts.text(pointerTo("turn", pointer.id));
    const turn = state.turns.get(pointer.id);
    const onForge = /^(comment|thread):/.test(turn?.alias ?? "");
    const visible = visibleSpans(
      turn?.alias?.startsWith("comment:") ? withoutMailTail(whole) : whole,
      onForge,
    );
    return new Reading(pointer, bytes, without(visible, turn?.answer?.citations ?? turn?.directions ?? []));
  }

  /** Text that is about to be recorded as a blob. */
  static pasted(id: string, bytes: Buffer): Reading {
    return new Reading({ kind: "blob", id, span: null }, bytes, visibleSpans(bytes.toString(), false));
  }

  pointer(span: Span): string {
    return pointerTo(this.kind, this.id, span);
  }

  quotations(span: Span = this.span): Quotation[] {
    return this.legible
      .filter((legible) => overlaps(legible, span))
      .map((legible) => ({
        start: Math.max(legible.start, span.start),
        end: Math.min(legible.end, span.end),
      }))
      .map((part) => ({
        pointer: this.pointer(part),
        text: sliceText(this.bytes, shift([part], -this.span.start)[0] ?? part),
      }));
  }

  /** On one line. */
  text(span: Span = this.span): string {
    const text = this.quotations(span)
      .map((quotation) => quotation.text)
      .join("");
    return text.replace(/\s+/g, " ").trim();
  }

  /** Its sentences, or whatever else `split` finds in it; those of which nothing can be read are left out. */
  sentences(split: (text: string) => Excerpt[] = sentencesOf): Span[] {
    return shift(split(this.bytes.toString()), this.span.start).filter((span) => this.text(span) !== "");
  }
}

/** An element can hide several passages at once, so a copy with HTML is filtered whole. Null for any other. */
function visibleInCopy(state: LibraryView["state"], id: string): Span[] | null {
  const known = FILTERED.get(state) ?? new Map<string, Span[] | null>();
  FILTERED.set(state, known);
  if (!known.has(id)) {
    const whole = state.texts.bytes(pointerTo("doc", id))?.toString();
    if (whole === undefined) return null;
    known.set(id, HTML_BESIDES_PAGE_MARKS.test(whole) ? visibleSpans(whole, false) : null);
  }
  return known.get(id) ?? null;
}

/** A title or a name as a model may read it. These come from outside too, but no pointer leads to them. */
export function legible(words: string): string {
  const bytes = Buffer.from(words);
  return visibleSpans(bytes.toString())
    .map((span) => sliceText(bytes, span))
    .join("");
}

/** The words at a pointer as they would be read aloud, for quoting to a person. */
export function quotedText(view: LibraryView, pointer: string): string {
  const parts = Reading.at(view, pointer)
    .quotations()
    .map(({ text }) => text);
  return plainText(parts.join("")).replace(/ ([.,;])(?= |$)/g, "$1");
}

function shift(spans: Span[], offset: number): Span[] {
  return spans.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
}
