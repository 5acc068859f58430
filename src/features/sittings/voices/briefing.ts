import { parsePointer } from "../../../base/core/pointer.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import { distilledMemoriesOf, isUsed } from "../roundtable/memories.ts";
import { linesOf, type MemoryLine, memoryText, sittingLine } from "./memory.ts";

/** What an individual brings to a conversation besides its charter: its memory. */
export function memoryBriefing(view: LibraryView, { role, contract, binding }: Part): Piece[] {
  if (!contract.individual) return [];
  return [{ whole: memoryText(view, wholeMemoryOf(view, role), binding) }];
}

/** All that a voice remembers, however it keeps its memory, without what a distiller was too unsure of. Oldest first. */
export function wholeMemoryOf(view: LibraryView, voice: string): MemoryLine[] {
  const distilled = distilledMemoriesOf(view, voice)
    .filter((memory) => isUsed(castFileOf(view.main.rules, "roundtable").memory, memory))
    .map(({ time, sitting, kind, text, pointer }) => ({
      ...sittingLine(voice, time, sitting, `(distilled ${kind}) ${text}`),
      turn: parsePointer(pointer).id,
    }));
  return linesOf(view, voice, distilled);
}
