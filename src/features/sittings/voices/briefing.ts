import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { memoryText } from "./memory.ts";
import { wholeMemoryOf } from "./whole-memory.ts";

/** What an individual brings to a conversation besides its charter: its memory. */
export function memoryBriefing(view: LibraryView, { role, contract, binding }: Part): Piece[] {
  if (!contract.individual) return [];
  return [{ whole: memoryText(view, wholeMemoryOf(view, role), binding) }];
}
