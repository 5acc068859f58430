import { parseDialect } from "../core/dialect/parse.ts";
import { portable } from "../core/dialect/portable.ts";
import { clip } from "../core/markdown-text.ts";
import { redact } from "../core/secrets.ts";
import { firstBytes } from "../core/span.ts";
import { TICKED, withCheckboxes, withoutCheckboxes } from "./checkboxes.ts";
import { defuseLine, defuseMarkdown } from "./defuse.ts";
import { fit } from "./fit.ts";
import type { Display } from "./forge.ts";
import { formulaOnForge } from "./formulas.ts";
import { asCodeBlock, asCodeIfTooSlow } from "./markdown-tree.ts";
import { markerLine, withoutMarkers } from "./marker.ts";

export { fit };

/** The most that Carrel posts in one body, marker included. GitHub refuses 65,536 characters. */
export const BODY_BYTES = 60_000;

const CUT_NOTICE = "\n\n*This was too long to show in full here, so the rest is left out.*";
const PASSES = 8;

export interface OutboundOptions {
  /** Values that must never appear, beside those known by their shape. */
  secrets: string[];
  /** The cap on Markdown, notice included. `BODY_BYTES` by default. */
  maxBytes?: number;
  /** For a title or a status: one line of plain text, of at most this many characters. */
  lineCharacters?: number;
}

/** Null when the text is still changing after several passes, which only contrived text does. */
function untilStable(text: string, pass: (text: string) => string): string | null {
  let current = text;
  for (let count = 0; count < PASSES; count += 1) {
    const next = pass(current);
    if (next === current) return current;
    current = next;
  }
  return null;
}

/** Removes secrets and markers, even from code. The round trip mends lone surrogates, as the forge would. */
function scrub(text: string, secrets: string[]): string {
  const sound = Buffer.from(text).toString().replaceAll("\0", "\ufffd");
  return redact(withoutMarkers(sound), secrets).replace(/^\ufeff+/, "");
}

/** The last resort: as an indented code block, with no comment left that could be read as a marker. */
function asCode(text: string, secrets: string[]): string {
  return asCodeBlock(redact(text, secrets).replaceAll("<!--", "<! --"));
}

function filterMarkdown(text: string, secrets: string[], maxBytes: number): string {
  // Secrets go before any cut, which could leave half of one unrecognised.
  const whole = asCodeIfTooSlow(scrub(text, secrets), maxBytes);
  // The guards come last, and read the text as the forge will, so nothing can pass them as a formula.
  const pass = (current: string): string =>
    withoutCheckboxes(defuseMarkdown(portable(parseDialect(scrub(current, secrets)), formulaOnForge)));
  const filter = (part: string): string => untilStable(part, pass) ?? asCode(part, secrets);
  if (Buffer.byteLength(whole) <= maxBytes) {
    const filtered = filter(whole);
    if (Buffer.byteLength(filtered) <= maxBytes) return filtered;
  }
  // A cut can end a code span early and filtering can lengthen the text, so the filter runs after each cut.
  for (let room = maxBytes - CUT_NOTICE.length; room > 0; ) {
    const filtered = filter(fit(whole, room) + CUT_NOTICE);
    const bytes = Buffer.byteLength(filtered);
    if (bytes <= maxBytes) return filtered;
    room = Math.floor(room * (maxBytes / bytes) * 0.98);
  }
  return firstBytes(CUT_NOTICE.trim(), maxBytes);
}

function filterLine(text: string, secrets: string[], maxCharacters: number): string {
  const pass = (line: string): string => clip(defuseLine(scrub(line, secrets)), maxCharacters);
  const line = firstBytes(scrub(text, secrets), BODY_BYTES);
  return untilStable(line, pass) ?? clip(redact(line, secrets).replace(/[@#<:/-]/g, " "), maxCharacters);
}

/**
 * The one filter for all text sent to a forge. Afterwards the text notifies nobody, closes no issue, loads
 * nothing remote, hides nothing, holds no secret, marker or checkbox, and fits. All else reads as it was written.
 */
export function outbound(text: string, options: OutboundOptions): string {
  return options.lineCharacters === undefined
    ? filterMarkdown(text, options.secrets, options.maxBytes ?? BODY_BYTES)
    : filterLine(text, options.secrets, options.lineCharacters);
}

/** The exact body that is posted for a display. */
export function bodyOf(display: Display, secrets: string[]): string {
  const mention = /^[\w.-]{1,40}$/.test(display.notify ?? "") ? `@${display.notify}\n\n` : "";
  const opening = `${markerLine(display.marker)}\n\n${mention}`;
  const { text, boxes = [] } = display;
  const maxBytes = BODY_BYTES - opening.length - boxes.length * TICKED.length;
  return (opening + withCheckboxes(outbound(text, { secrets, maxBytes }), boxes)).trimEnd();
}

/** Whether two bodies are the same, allowing for the forge's line ends and trimming. */
export function sameBody(one: string, other: string): boolean {
  return one.replace(/\r\n?/g, "\n").trim() === other.replace(/\r\n?/g, "\n").trim();
}
