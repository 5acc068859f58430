import { CarrelError } from "../../base/core/errors.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { onBoundary } from "../../base/core/span.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { isVeiled } from "../../kernel/disclosure/personal-turns.ts";
import { isExportedConversation } from "../../kernel/disclosure/quoted-turns.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { bytesFor, quotable, textFor } from "../../kernel/disclosure/withdrawn.ts";
import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import type { TurnKind } from "../../kernel/record/events/conversation.ts";
import { isTestimony } from "../../kernel/record/testimony.ts";
import { bytesAt } from "../search/look-up.ts";

const PAGE_BYTES = 16_000;
/** Longer than any name. */
const AROUND_A_CUT_BYTES = 400;
/** Commands and notices can concern personal edges; remarks and speeches are shown to no model. */
const READABLE_KINDS: TurnKind[] = ["message", "aside", "reply", "imported"];

export interface Passage {
  /** The number by which it is cited. */
  passage: number;
  pointer: string;
  source: string;
  text: string;
  /** Whether an edge may rest on it. */
  evidence: boolean;
}

/** Blobs hold whole model contexts, so no role reads them. Its own turns are its `exchange`. */
export function mayRead(assistant: Assistant, pointer: string): boolean {
  const { library } = assistant;
  const { kind, id } = parsePointer(pointer);
  if (kind === "doc") {
    const isAllowed =
      !isExportedConversation(library.state, id) ||
      (assistant.sees("transcript") && !isPersonalText(library, textFor("agent", library, `doc:${id}`)));
    return assistant.sees("holdings") && quotable(library, pointer) && isAllowed;
  }
  const turn = kind === "turn" ? library.state.turns.get(id) : null;
  if (!turn || !library.state.stands(turn) || !READABLE_KINDS.includes(turn.kind)) return false;
  return (
    !isVeiled(library, id) &&
    (assistant.sees("transcript") || (assistant.isOwn(id) && assistant.sees("exchange")))
  );
}

/** Sources and people's words. An agent's own never count. */
export function isEvidence({ library }: Assistant, pointer: string): boolean {
  const { kind, id } = parsePointer(pointer);
  return kind === "doc" || isTestimony(library.state.turns.get(id));
}

/** The only way by which the library's texts reach an assistant. What it may not read is left out. */
export function give(assistant: Assistant, pointers: string[]): Passage[] {
  return pointers.filter((pointer) => mayRead(assistant, pointer)).map((one) => passageAt(assistant, one));
}

/** A long text comes a page at a time: `next` points to the rest. */
export async function readPassage(
  assistant: Assistant,
  written: string,
): Promise<Passage & { next: string | null }> {
  const pointer = written.trim();
  const { kind, id, span } = parsePointer(pointer);
  if (!mayRead(assistant, pointer))
    throw new CarrelError(
      "not-allowed",
      `There is nothing at that pointer that the role ${assistant.role} may read.`,
      "A search gives pointers that it may.",
    );
  const { length } = await bytesAt(assistant.library, pointer);
  const passage = passageAt(assistant, pointer);
  const [start, end] = [parsePointer(passage.pointer).span?.end ?? 0, span?.end ?? length];
  return { ...passage, next: start < end ? pointerTo(kind, id, { start, end }) : null };
}

function passageAt(assistant: Assistant, asked: string): Passage {
  const { library, given } = assistant;
  const { kind, id, span } = parsePointer(asked);
  // Filtered whole, since a range could begin inside what is hidden.
  const whole = Reading.at(library, pointerTo(kind, id));
  const bytes = bytesFor("agent", library, pointerTo(kind, id)) ?? Buffer.alloc(0);
  const words = (start: number, end: number): string =>
    disclosed(
      library,
      whole
        .quotations({ start, end })
        .map(({ text }) => text)
        .join(""),
    );
  const outwards = (from: number, step: number, fits: (at: number) => boolean): number => {
    let at = Math.max(0, Math.min(from, bytes.length));
    while (at > 0 && at < bytes.length && !(onBoundary(bytes, at) && fits(at))) at += step;
    return at;
  };
  // A personal name that was cut in two would not be recognised, and could be read in halves.
  const splitsNoName = (at: number): boolean => {
    const from = outwards(at - AROUND_A_CUT_BYTES, -1, () => true);
    const to = outwards(at + AROUND_A_CUT_BYTES, 1, () => true);
    return (words(from, at) + words(at, to)).normalize() === words(from, to).normalize();
  };
  const wanted = span ?? whole.span;
  const start = outwards(wanted.start, -1, splitsNoName);
  const end = outwards(Math.min(wanted.end, wanted.start + PAGE_BYTES), 1, splitsNoName);
  const pointer = pointerTo(kind, id, { start, end });
  return {
    passage: given.indexOf(pointer) + 1 || given.push(pointer),
    pointer,
    source: assistant.discreet(describeReference(referenceTo(library, pointer))),
    text: words(start, end),
    evidence: isEvidence(assistant, pointer),
  };
}
