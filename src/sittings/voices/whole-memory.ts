import type { LibraryView } from "../../library/view.ts";
import { linesOf, type MemoryLine } from "./memory.ts";

/** All that a voice remembers, however it keeps its memory. Oldest first. */
export function wholeMemoryOf(view: LibraryView, voice: string): MemoryLine[] {
  return linesOf(view, voice);
}
