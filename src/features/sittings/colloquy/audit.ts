import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { type Span, without } from "../../../base/core/span.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { CallManifest } from "../../../kernel/record/call-manifest.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { lastMessageBefore } from "../engine/request.ts";
import { isPresent } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import type { Minute } from "./minutes.ts";

/** How much of one raw text a call was given. `instead` is a model's account of that text, which it was given too. */
export type Share = { turn: string; bytes: number; of: number; instead: string | null };

/** `shares` is null when the manifest could not be read, and so proves nothing. */
export type Audited = { minute: number; mind: string; manifest: string; shares: Share[] | null };

/**
 * Compares each mind's call manifest with the raw input: her question, the other's words, and her last message if a
 * reply to it was shown. A manifest names the bytes that were sent, so a paraphrase counts for nothing.
 */
export async function audit(sitting: Sitting, minutes: Minute[]): Promise<Audited[]> {
  const { view, opening } = sitting;
  const message = lastMessageBefore(view, opening);
  const audited: Audited[] = [];
  for (const { number, mind, heard, given } of minutes) {
    if (!isPresent(heard)) continue;
    const manifest = await sitting.manifest(heard.manifest);
    const raw = [...(opening.topic ? [opening.topic] : []), ...given];
    const shares = manifest && [
      ...raw.map((pointer) => shareOf(view, manifest, pointer, null)),
      ...behindReply(view, manifest, message),
    ];
    audited.push({ minute: number, mind: mind.name, manifest: heard.manifest, shares });
  }
  return audited;
}

/** In code's own words; null for a call that was given all the raw input. */
export function shortfallIn({ shares }: Audited): string | null {
  if (!shares) return "its manifest cannot be read, and `carrel check` will say why";
  const short = shares.filter(({ bytes, of }) => bytes < of);
  const told = short.map(
    ({ turn, bytes, of, instead }) =>
      `it was given ${bytes.toLocaleString("en")} of the ${of.toLocaleString("en")} bytes of ${turn}` +
      (instead ? `, and a model's reply to it (${instead}) in their place` : ""),
  );
  return told.join("; ") || null;
}

export function auditTable(audited: Audited[]): string {
  const rows = audited.map((call) => {
    const whole = call.shares?.map(({ turn, of }) => `${turn} (${of} bytes)`).join(", ");
    return `| ${call.minute} | ${shortfallIn(call) ?? `word for word: ${whole}`} | ${call.manifest} |\n`;
  });
  return `# What each mind was given\n\n| minute | raw input | call manifest |\n|---|---|---|\n${rows.join("")}`;
}

function behindReply(view: LibraryView, manifest: CallManifest, message: Turn | null): Share[] {
  const reply = view.state.turns
    .where("answers", message?.id ?? "")
    .find(({ id }) => spansSent(manifest, id).length > 0);
  return message && reply ? [shareOf(view, manifest, pointerTo("turn", message.id), reply.id)] : [];
}

function shareOf(view: LibraryView, manifest: CallManifest, pointer: string, instead: string | null): Share {
  const reading = Reading.at(view, pointer);
  const wanted = reading.quotations().flatMap((quotation) => parsePointer(quotation.pointer).span ?? []);
  const of = lengthOf(wanted);
  const bytes = of - lengthOf(without(wanted, spansSent(manifest, reading.id)));
  return { turn: reading.id, bytes, of, instead: bytes < of ? instead : null };
}

function spansSent({ sections }: CallManifest, turn: string): Span[] {
  return sections
    .flatMap(({ parts }) => parts.map(parsePointer))
    .flatMap(({ kind, id, span }) => (kind === "turn" && id === turn && span ? span : []))
    .sort((a, b) => a.start - b.start);
}

function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}
