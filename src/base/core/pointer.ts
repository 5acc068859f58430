import { z } from "zod";
import { CarrelError } from "./errors.ts";
import type { Span } from "./span.ts";

/** A place in text that never changes: a turn by its id, an access copy or a recorded blob by its SHA-256. */
export interface Pointer {
  kind: "turn" | "doc" | "blob";
  id: string;
  /** Null for the whole text. */
  span: Span | null;
}

const GRAMMAR = /^(?:(turn):(t[1-9]\d{0,14})|(doc|blob):([0-9a-f]{64}))(?:#(\d{1,15})-(\d{1,15}))?$/;

export const PointerText = z.string().refine((text) => readPointer(text) !== null, "is not a pointer");

export function readPointer(text: string): Pointer | null {
  const match = GRAMMAR.exec(text);
  if (!match) return null;
  const span = match[5] === undefined ? null : { start: Number(match[5]), end: Number(match[6]) };
  if (span && span.start > span.end) return null;
  return { kind: (match[1] ?? match[3]) as Pointer["kind"], id: match[2] ?? match[4] ?? "", span };
}

export function parsePointer(text: string): Pointer {
  const pointer = readPointer(text);
  if (pointer) return pointer;
  throw new CarrelError(
    "bad-input",
    `${JSON.stringify(text.slice(0, 100))} is not a pointer.`,
    "A pointer looks like turn:t12 or doc:<64 hex digits>, and may end in a byte range such as #120-188.",
  );
}

export function pointerTo(kind: Pointer["kind"], id: string, span: Span | null = null): string {
  return span ? `${kind}:${id}#${span.start}-${span.end}` : `${kind}:${id}`;
}

/** Whether everything that `inner` points at lies within `outer`. */
export function contains(outer: string, inner: string): boolean {
  const [a, b] = [parsePointer(outer), parsePointer(inner)];
  if (a.kind !== b.kind || a.id !== b.id) return false;
  return !a.span || (b.span !== null && a.span.start <= b.span.start && b.span.end <= a.span.end);
}
