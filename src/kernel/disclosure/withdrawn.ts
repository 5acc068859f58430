import { CarrelError } from "../../base/core/errors.ts";
import { ownWords } from "../../base/core/mail.ts";
import { parsePointer, readPointer } from "../../base/core/pointer.ts";
import type { LibraryView } from "../library/view.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import type { Reader } from "./disclose.ts";
import { isVeiled } from "./personal-turns.ts";

/** Whether a pointer's text may be quoted: its source is still held, or its turn was not withdrawn. */
export function quotable({ state, main }: LibraryView, pointer: string): boolean {
  const { kind, id } = parsePointer(pointer);
  return kind === "doc" ? main.source(id) !== null : state.turns.get(id)?.withdrawn === null;
}

/** Whether a person may read it. A retracted source is no evidence, and can still be read. */
export function readable(view: LibraryView, pointer: string): boolean {
  const { kind, id } = parsePointer(pointer);
  return kind === "doc" ? view.main.held(id) !== null : quotable(view, pointer);
}

/** Null when there is no such text, or this reader may not have it. */
export function bytesFor(reader: Reader, view: LibraryView, pointer: string): Buffer | null {
  const { id } = readPointer(pointer) ?? {};
  const allowed = id && (reader === "agent" ? quotable : readable)(view, pointer) && !isVeiled(view, id);
  return allowed ? view.state.texts.bytes(pointer) : null;
}

/** Empty where `bytesFor` gives null. */
export function textFor(reader: Reader, view: LibraryView, pointer: string): string {
  return bytesFor(reader, view, pointer)?.toString() ?? "";
}

/** For a person who asks for these very bytes. She may still see a comment that was only deleted, and an old access copy. */
export function askedFor(view: LibraryView, pointer: string): Buffer | null {
  const { id } = parsePointer(pointer);
  const turn = view.state.turns.get(id);
  if (turn?.withdrawn === "withheld")
    throw new CarrelError(
      "not-allowed",
      `${id} was withheld by an administrator.`,
      "Its words remain in git, on the record branch.",
    );
  if (isVeiled(view, id))
    throw new CarrelError(
      "not-allowed",
      `${id} is about a personal matter.`,
      `Read it in conversation ${turn?.conversation}, or add --personal.`,
    );
  return view.state.texts.bytes(pointer);
}

/** A turn as it stands in its own conversation. Empty once it is withheld or deleted. */
export function turnText({ turns, texts }: RecordState, { id }: Turn): string {
  return turns.get(id)?.withdrawn ? "" : texts.text(`turn:${id}`);
}

/** What Carrel acts on in a turn. It begins where the turn does, so offsets into it hold for the turn. */
export function turnWords(state: RecordState, turn: Turn): string {
  return ownWords(turnText(state, turn), turn);
}

/** The pointers of an edge that still count. Once one of its sources is withdrawn, a reply that repeated it does not. */
export function groundsOf(view: LibraryView, { pointers }: { pointers: string[] }): string[] {
  const lostSource = pointers.some((pointer) => pointer.startsWith("doc:") && !quotable(view, pointer));
  const isAgents = (pointer: string): boolean =>
    view.state.turns.get(parsePointer(pointer).id)?.actor.kind === "agent";
  const citesOnlyLost = (pointer: string): boolean => {
    const citations = view.state.turns.get(parsePointer(pointer).id)?.answer?.citations ?? [];
    const sources = citations.flatMap((one) => one.pointers).filter((one) => one.startsWith("doc:"));
    return sources.length > 0 && !sources.some((source) => quotable(view, source));
  };
  return pointers.filter(
    (pointer) => quotable(view, pointer) && !(isAgents(pointer) && (lostSource || citesOnlyLost(pointer))),
  );
}
