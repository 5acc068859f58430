import { parsePointer } from "../../../base/core/pointer.ts";
import { count } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { isVeiled } from "../../../kernel/disclosure/personal-turns.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import { type Remembered, SittingTables } from "../engine/record.ts";
import { mayRecall } from "../engine/standing.ts";
import { distilledMemoriesOf, isUsed } from "../roundtable/memories.ts";
import { type BorrowedLine, VoicesTables } from "./record.ts";

const MOST_BYTES = 60_000;

export interface MemoryLine extends BorrowedLine {
  /** The sitting and the turn of this library that it was first drawn from. */
  sitting: number | null;
  turn: string | null;
  /** When and how it came into this memory. */
  label: string;
  time: string;
}

/** Oldest first. */
export function memoryOf(view: LibraryView, voice: string): Remembered[] {
  return view.state
    .of(SittingTables)
    .memories.where("voice", voice)
    .filter(({ sitting }) => mayRecall(view, sitting));
}

function sittingLine(voice: string, time: string, sitting: number, text: string): MemoryLine {
  const written = time.slice(0, 10);
  return { author: voice, written, text, sitting, turn: null, time, label: `${written}, sitting ${sitting}` };
}

/** Whether a turn and every answer to it may be read here. */
function exchangeStands(view: LibraryView, turn: string): boolean {
  const { turns } = view.state;
  return [...turns.among([turn]), ...turns.where("answers", turn)].every(
    ({ id, withdrawn }) => !withdrawn && !isVeiled(view, id),
  );
}

function notedBy(view: LibraryView, voice: string): MemoryLine[] {
  return view.state
    .of(VoicesTables)
    .notes.where("voice", voice)
    .filter(({ turn }) => exchangeStands(view, turn))
    .flatMap(({ turn, time, lines }) => {
      const written = time.slice(0, 10);
      const label = `${written}, in conversation`;
      return lines.map((text) => ({ author: voice, written, text, sitting: null, turn, time, label }));
    });
}

function adoptedBy(view: LibraryView, voice: string): MemoryLine[] {
  return view.state
    .of(VoicesTables)
    .adoptions.where("voice", voice)
    .filter(({ turn }) => exchangeStands(view, turn))
    .flatMap(({ from, time, lines }) =>
      lines.map((line) => {
        const origin = `written${line.author === from ? "" : ` by ${line.author}`} ${line.written ?? "at an unknown date"}`;
        return { ...line, time, label: `${time.slice(0, 10)}, adopted from ${from} (${origin})` };
      }),
    )
    .filter(({ sitting }) => sitting === null || mayRecall(view, sitting))
    .filter(({ turn }) => turn === null || exchangeStands(view, turn));
}

/** What came with an import, once she has approved that. */
function inheritedBy({ state }: LibraryView, voice: string): MemoryLine[] {
  const origin = state
    .of(VoicesTables)
    .proposed.where("voice", voice)
    .findLast(
      ({ move, change }) => move === "import" && state.items.get(`voice:${change}`)?.status === "accepted",
    );
  return (origin?.inherited ?? []).map((line) => {
    const label = `${line.written ?? "Undated"}, inherited from ${line.author}`;
    return { ...line, sitting: null, turn: null, time: "", label };
  });
}

/** What a voice inherited, wrote and adopted, with any `more` among them. Oldest first. */
function linesOf(view: LibraryView, voice: string, more: MemoryLine[] = []): MemoryLine[] {
  const own = memoryOf(view, voice).flatMap(({ time, sitting, lines }) =>
    lines.map((text) => sittingLine(voice, time, sitting, text)),
  );
  const lines = [inheritedBy(view, voice), own, more, notedBy(view, voice), adoptedBy(view, voice)].flat();
  return lines.sort((a, b) => a.time.localeCompare(b.time));
}

/** All the lines, or the latest that fit. A local model's context is small, so they get about a sixth of it. */
export function latestThatFit(view: LibraryView, lines: string[], binding: string): string {
  const local = view.main.rules.settings().compatible["context-tokens"] / 2;
  let room = binding.startsWith("compatible:") ? local : MOST_BYTES;
  const first =
    lines.findLastIndex((line) => {
      room -= Buffer.byteLength(line);
      return room < 0;
    }) + 1;
  const older = first > 0 ? `${count(first, "older line")} did not fit here.\n\n` : "";
  return `${older}${legible(lines.slice(first).join("\n"), "note")}\n`;
}

function memoryText(view: LibraryView, lines: MemoryLine[], binding: string): string {
  const listed = lines.map(({ label, text }) => `- ${label}: ${text}`);
  return `# Your memory\n\n${lines.length > 0 ? latestThatFit(view, listed, binding) : "It is empty.\n"}\n`;
}

export function memoryShownTo(view: LibraryView, voice: string, sitting: number, binding: string): Piece[] {
  const lines = linesOf(view, voice).filter((line) => line.sitting !== sitting);
  if (lines.length === 0) return ["# Your memory\n\nIt is empty: this is your first sitting.\n\n"];
  return [{ whole: memoryText(view, lines, binding) }];
}

/** What an individual brings to a conversation besides its charter: its memory. */
export function memoryBriefing(view: LibraryView, { role, contract, binding }: Part): Piece[] {
  if (!contract.individual) return [];
  return [{ whole: memoryText(view, wholeMemoryOf(view, role), binding) }];
}

/** All that a voice remembers, however it keeps its memory, without what a distiller was too unsure of. Oldest first. */
export function wholeMemoryOf(view: LibraryView, voice: string): MemoryLine[] {
  const distilled = distilledMemoriesOf(view, voice)
    .filter((memory) => isUsed(castFileOf(view, "roundtable").memory, memory))
    .map(({ time, sitting, kind, text, pointer }) => ({
      ...sittingLine(voice, time, sitting, `(distilled ${kind}) ${text}`),
      turn: parsePointer(pointer).id,
    }));
  return linesOf(view, voice, distilled);
}
