import { ownWords } from "../../base/core/mail.ts";
import { plainText } from "../../base/core/plain-text.ts";
import { type Pointer, parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import { type Excerpt, overlaps, type Span, sliceText, without } from "../../base/core/span.ts";
import { type Surface, visibleSpans } from "../../base/core/visible.ts";
import { series } from "../../base/core/words.ts";
import type { Quotation } from "../agents/calling/context.ts";
import type { LibraryView } from "../library/view.ts";
import type { Turn } from "../record/rows.ts";
import type { Reader } from "./disclose.ts";
import { isVeiled, within } from "./personal-turns.ts";
import { bytesFor } from "./withdrawn.ts";

/** What carries meaning. A stray soft hyphen or zero-width space does not. */
const MEANINGFUL = /[\p{L}\p{N}\u{E0000}-\u{E01EF}]/u;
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
  private readonly visible: Span[];
  private readonly legible: Span[];

  private constructor(pointer: Pointer, bytes: Buffer, visible: Span[], markers: Span[] = []) {
    this.kind = pointer.kind;
    this.id = pointer.id;
    this.span = pointer.span ?? { start: 0, end: bytes.length };
    this.bytes = bytes;
    this.visible = visible;
    this.legible = without(visible, markers);
  }

  /** Empty when the words were withheld or, for an agent, when their source was retracted. */
  static at(view: LibraryView, pointerText: string, reader: Reader = "agent"): Reading {
    const { state } = view;
    const pointer = parsePointer(pointerText);
    const bytes = bytesFor(reader, view, pointerText);
    if (!bytes) return new Reading(pointer, Buffer.alloc(0), []);
    if (pointer.kind !== "turn") {
      const inNote = pointer.kind === "doc" ? visibleInNote(view, pointer.id) : null;
      const visible = inNote ?? shift(visibleSpans(bytes.toString(), "plain"), pointer.span?.start ?? 0);
      return new Reading(pointer, bytes, visible);
    }
    // Whether part of a turn is hidden can depend on what stands around it.
    const whole = state.texts.text(pointerTo("turn", pointer.id));
    const turn = state.turns.get(pointer.id);
    const own = turn ? ownWords(whole, turn) : whole;
    const visible = visibleSpans(own, turn ? surfaceOf(view, turn) : "plain");
    return new Reading(pointer, bytes, visible, turn?.answer?.citations ?? turn?.directions);
  }

  /** Text that is about to be recorded as a blob. */
  static pasted(id: string, bytes: Buffer): Reading {
    return new Reading({ kind: "blob", id, span: null }, bytes, visibleSpans(bytes.toString(), "plain"));
  }

  /** The lines, counted from this stretch's first, on which something is kept from models as hidden. */
  hiddenLines(): number[] {
    let [line, at] = [1, 0];
    const lines = shift(without([this.span], this.visible), -this.span.start).flatMap((span) => {
      const text = sliceText(this.bytes, span);
      line += sliceText(this.bytes, { start: at, end: span.start }).split("\n").length - 1;
      at = span.start;
      return MEANINGFUL.test(text) ? line : [];
    });
    return [...new Set(lines)];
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

/** A reply that is posted to a forge loses its comments there. */
function surfaceOf({ state }: LibraryView, { alias = "", actor, conversation }: Turn): Surface {
  if (/^(comment|thread|review|line):/.test(alias))
    return actor.id?.startsWith("gitea:") ? "gitea" : "github";
  const isPosted = actor.kind === "agent" && state.conversations.get(conversation)?.thread !== undefined;
  return isPosted ? "github" : "plain";
}

/**
 * Null unless the copy is of a Markdown note. Any other holds only what was printed: its reader left out the rest.
 * An element can hide several passages at once, so a note is filtered whole.
 */
function visibleInNote({ state, main }: LibraryView, id: string): Span[] | null {
  const known = FILTERED.get(state) ?? new Map<string, Span[] | null>();
  FILTERED.set(state, known);
  if (!known.has(id)) {
    const copy = main.manifest.copies.get(id);
    if (!copy) return null;
    const isNote = copy.extractor.startsWith("markdown/");
    known.set(id, isNote ? visibleSpans(state.texts.text(pointerTo("doc", id)), "note") : null);
  }
  return known.get(id) ?? null;
}

/** Words that no pointer leads to, such as a title or a name, as a model may read them. */
export function legible(words: string, surface: Surface = "plain"): string {
  const bytes = Buffer.from(words);
  return visibleSpans(bytes.toString(), surface)
    .map((span) => sliceText(bytes, span))
    .join("");
}

/** What she is told when part of her turn is kept from models. Null when none is. */
export function hiddenNote(view: LibraryView, { id, alias, conversation }: Turn): string | null {
  const lines = Reading.at(within(view, conversation), pointerTo("turn", id)).hiddenLines();
  if (lines.length === 0) return null;
  const where = `${lines.length === 1 ? "line" : "lines"} ${series(lines.slice(0, 10).map(String))}${lines.length > 10 ? ", among others" : ""}`;
  return alias
    ? `Part of ${id} (${where}) is not shown on the page, or reads as the end of an e-mail, so no model was shown it. To have it read, send it again as plain text or as code.`
    : `${id} has invisible characters (${where}), which no model was shown.`;
}

/** The words at a pointer as they would be read aloud, for quoting to a person. */
export function quotedText(view: LibraryView, pointer: string): string {
  if (isVeiled(view, parsePointer(pointer).id)) return "(These words are about a personal matter.)";
  const parts = Reading.at(view, pointer, "person")
    .quotations()
    .map(({ text }) => text);
  return plainText(parts.join("")).replace(/ ([.,;])(?= |$)/g, "$1");
}

function shift(spans: Span[], offset: number): Span[] {
  return spans.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
}
