import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import type { Piece } from "./calling/context.ts";

/** Where a source's own words would pass for a label, as a review's "[S12]" does, or for its end. */
const LIKE_FRAMING = /(?<!\\)(?=\[S\d)|(?<=<)(?=\s*\/\s*source)/i;

/** A source's words, with a backslash wherever they would pass for Carrel's own. */
export function escaped(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece): Piece[] => {
    if (typeof piece === "string") return [piece.split(LIKE_FRAMING).join("\\")];
    if ("whole" in piece || !LIKE_FRAMING.test(piece.text)) return [piece];
    const { kind, id, span } = parsePointer(piece.pointer);
    let start = span?.start ?? 0;
    // A split finds nothing at the very start of a text.
    const [first = "", ...rest] = ` ${piece.text}`.split(LIKE_FRAMING);
    return [first.slice(1), ...rest].flatMap((text, place): Piece[] => {
      const part = { start, end: start + Buffer.byteLength(text) };
      start = part.end;
      return [place > 0 ? "\\" : "", text && { pointer: pointerTo(kind, id, part), text }].filter(Boolean);
    });
  });
}
