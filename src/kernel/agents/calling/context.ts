import { sha256 } from "../../../base/core/hash.ts";
import type { Picture } from "../../../base/core/picture.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { JsonSchema, Message, ModelRequest, ToolDefinition } from "../../../base/providers/provider.ts";
import type { CallManifest, RequestSection, SectionKind } from "../../record/call-manifest.ts";
import type { RecordFile } from "../../record/entry.ts";
import { blobPath, picturePath } from "../../record/paths.ts";

/** Text that the library already holds. */
export interface Quotation {
  pointer: string;
  text: string;
}

/** A plain string is framing: code's own words around the rest. `whole` is text that recurs from call to call, such as a prompt, and gets its own blob. */
export type Piece = string | Quotation | { whole: string };

export interface Section {
  kind: SectionKind;
  id?: string;
  pieces: Piece[];
  /** Only in a tool's result or a person's message. They follow its text. */
  pictures?: Picture[] | undefined;
}

export interface SealedContext {
  parts: CallManifest["sections"];
  sections: RequestSection[];
  blobs: RecordFile[];
}

export function textOf(piece: Piece): string {
  return typeof piece === "string" ? piece : "whole" in piece ? piece.whole : piece.text;
}

export function blobOf(text: string): RecordFile & { id: string } {
  const content = Buffer.from(text);
  const id = sha256(content);
  return { id, path: blobPath(id), content };
}

/** Turns pieces into pointers. All of one call's framing shares a blob, so a call adds few files. */
export function sealContext(context: Section[]): SealedContext {
  const sections = context.map((section) => ({ ...section, pieces: joinFraming(section.pieces) }));
  const pieces = sections.flatMap((section) => section.pieces);
  const framing = blobOf(pieces.filter((piece) => typeof piece === "string").join(""));
  const blobs: RecordFile[] = framing.content.length > 0 ? [framing] : [];
  let start = 0;
  const place = (piece: Piece): Quotation => {
    if (typeof piece === "string") {
      const span = { start, end: start + Buffer.byteLength(piece) };
      start = span.end;
      return { pointer: pointerTo("blob", framing.id, span), text: piece };
    }
    if ("pointer" in piece) return piece;
    const blob = blobOf(piece.whole);
    blobs.push(blob);
    return { pointer: pointerTo("blob", blob.id), text: blob.content.toString() };
  };
  const sealed: SealedContext = { parts: [], sections: [], blobs };
  for (const { pieces, pictures = [], ...section } of sections) {
    const quotations = pieces.map(place);
    const [parts, text] = [quotations.map(({ pointer }) => pointer), quotations.map(textOf).join("")];
    const any = pictures.length > 0;
    sealed.parts.push({ ...section, parts, ...(any && { pictures: pictures.map(({ id }) => id) }) });
    sealed.sections.push({ ...section, text, ...(any && { pictures }) });
    blobs.push(...pictures.map(({ id, png }) => ({ path: picturePath(id), content: png })));
  }
  return sealed;
}

/** Half of a surrogate pair cannot be stored as UTF-8, so it is replaced before it is sent. */
function joinFraming(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces.filter((candidate) => candidate !== "")) {
    const last = joined.at(-1);
    if (typeof piece !== "string") joined.push(piece);
    else if (typeof last === "string") joined[joined.length - 1] = last + Buffer.from(piece).toString();
    else joined.push(Buffer.from(piece).toString());
  }
  return joined;
}

/** A provider's request is made from the hashed sections and from nothing else. */
export function requestFrom(sections: RequestSection[]): ModelRequest {
  const only = (kind: SectionKind): string | undefined =>
    sections.find((section) => section.kind === kind)?.text;
  const messages = sections.flatMap(({ kind, id = "", text, pictures }): Message[] => {
    if (kind === "tool-result") return [{ kind, id, text, ...(pictures && { pictures }) }];
    if (kind === "user") return [{ kind, text, ...(pictures && { pictures }) }];
    return kind === "assistant" || kind === "carry" ? [{ kind, text }] : [];
  });
  return {
    system: only("system") ?? "",
    messages,
    tools: JSON.parse(only("tools") ?? "[]") as ToolDefinition[],
    schema: JSON.parse(only("schema") ?? "null") as JsonSchema | null,
  };
}
