import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import type { Piece, Quotation } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Lens } from "../lenses/lens-file.ts";
import { voiceOf } from "../voices/voice-file.ts";
import type { RecordedSeat } from "./record.ts";

/** Someone who can be called on in a sitting. */
export interface Seat {
  tier: RecordedSeat["tier"];
  id: string;
  /** As people read it. */
  name: string;
  /** A short name from carrel.yml, or a binding. */
  model: string;
  /** A lens's framework or a voice's charter. It follows the house rules in the prompt. */
  charter: string;
  /** Only a voice can. It is then shown its memory on each call, and adds to it afterwards. */
  remembers: boolean;
}

export function lensSeat(lens: Lens, usualModel: string): Seat {
  const { id, model = usualModel, framework } = lens;
  return { tier: "lens", id, name: id, model, charter: framework, remembers: false };
}

export function voiceSeat({ main }: LibraryView, id: string): Seat {
  const { name, model, charter, memory } = voiceOf(main.rules, id);
  return { tier: "voice", id, name, model, charter, remembers: memory === "own" };
}

export function officerSeat(id: string, name: string, model: string): Seat {
  return { tier: "officer", id, name, model, charter: "", remembers: false };
}

/** The name under which its calls and speeches are recorded. A lens and a voice can never share one. */
export function roleOf({ tier, id }: Pick<RecordedSeat, "tier" | "id">): string {
  return `${tier}/${id}`;
}

/** A seat's answer, as the record has it. */
export interface Said<Answer = unknown> {
  seat: RecordedSeat;
  answer: Answer;
  manifest: string;
  /** The turn that holds its words; null for an answer that only chooses. */
  speech: string | null;
  text: string;
}

export type Heard<Answer = unknown> = Said<Answer> | { seat: RecordedSeat; absent: Failure };

export function isPresent<Answer>(heard: Heard<Answer>): heard is Said<Answer> {
  return !("absent" in heard);
}

/** The pointer to some words of a speech, such as one field of the answer from which it was made. */
export function pointerIn({ speech, text }: Said, words: string = text): string {
  const wanted = Buffer.from(words.trim());
  const start = Buffer.from(text).indexOf(wanted);
  if (!speech || start < 0) throw new Error("Only the words of a recorded speech can be quoted.");
  return pointerTo("turn", speech, { start, end: start + wanted.length });
}

/** What others said, word for word, for a seat to read. An absence is told as one. */
export function asHeard(view: LibraryView, ...others: Heard[]): Piece[] {
  return others.flatMap((heard): Piece[] => {
    const name = legible(heard.seat.name);
    if (!isPresent(heard)) return [`## ${name} is absent\n\nIt gave no answer. Do not guess at one.\n\n`];
    if (!heard.speech || view.state.turns.get(heard.speech)?.withdrawn) return [];
    return [
      `## ${name} said\n\n`,
      ...Reading.at(view, pointerIn(heard)).quotations().flatMap(withoutHeadings),
      "\n\n",
    ];
  });
}

/** Headings tell a seat who is speaking, so one inside a speech is marked as part of it. */
function withoutHeadings({ pointer, text }: Quotation): Piece[] {
  const { id, span } = parsePointer(pointer);
  let end = span?.start ?? 0;
  return text.split(/^(?=[ \t]*#)/m).flatMap((part): Piece[] => {
    const start = end;
    end += Buffer.byteLength(part);
    return [
      /^[ \t]*#/.test(part) ? "> " : "",
      { pointer: pointerTo("turn", id, { start, end }), text: part },
    ];
  });
}

/** Words as any script divides them. Citation markers do not count. */
export function wordCount(text: string): number {
  const segments = new Intl.Segmenter("en", { granularity: "word" }).segment(
    text.replace(/\[S\d[\dS,; –-]*\]/g, "").replace(/(?<=\p{L})-(?=\p{L})/gu, ""),
  );
  return [...segments].filter(({ isWordLike }) => isWordLike).length;
}

export function faultInLength(text: string, most: number): string | null {
  const words = wordCount(text);
  return words >= 1 && words <= most ? null : `It has ${words} words, and must have 1 to ${most}.`;
}
