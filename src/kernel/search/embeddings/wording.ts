import { plainText } from "../../../base/core/plain-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { legible, Reading } from "../../disclosure/reading.ts";
import type { LibraryView } from "../../library/view.ts";

/** The words at a pointer, with nothing hidden. Empty when they may not be read. */
export function wordsAt(view: LibraryView, pointer: string): string {
  return plainText(Reading.at(view, pointer).text());
}

/** The same, after their work's title or their speaker's name, which they seldom repeat. */
export function wordsInContext(view: LibraryView, pointer: string): string {
  const { kind, id } = parsePointer(pointer);
  const words = wordsAt(view, pointer);
  if (words === "") return "";
  if (kind === "doc") return `${legible(view.main.source(id)?.work.title ?? "")}\n${words}`;
  const turn = view.state.turns.get(id);
  return turn && turn.kind !== "reply" ? `${legible(turn.actor.name)}: ${words}` : words;
}
