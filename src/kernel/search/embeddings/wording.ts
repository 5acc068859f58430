import { plainText } from "../../../base/core/plain-text.ts";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { legible, Reading } from "../../disclosure/reading.ts";
import { textFor } from "../../disclosure/withdrawn.ts";
import type { LibraryView } from "../../library/view.ts";

/** What could hide more than one passage: a comment, or any element but those that only set type. */
const MAY_HIDE_MUCH = /<(?!(?:su[bp]|br|[ib]|em|strong)>)[a-z!?]|%%/i;

/** The words at a pointer, with nothing hidden. Empty when they may not be read. */
export function wordsAt(view: LibraryView, pointer: string): string {
  return plainText(Reading.at(view, pointer).text());
}

/** The same, without parsing a whole source where the passage alone will do. That takes longer than reranking it. */
export function wordsAtOnce(view: LibraryView, pointer: string): string {
  const { kind, id } = parsePointer(pointer);
  if (kind !== "doc" || MAY_HIDE_MUCH.test(textFor("agent", view, pointerTo("doc", id))))
    return wordsAt(view, pointer);
  return plainText(
    legible(textFor("agent", view, pointer), "note")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

/** Those words, after their work's title or their speaker's name, which they seldom repeat. */
export function wordsInContext(view: LibraryView, pointer: string, words = wordsAt(view, pointer)): string {
  const { kind, id } = parsePointer(pointer);
  if (words === "") return "";
  if (kind === "doc") return `${legible(view.main.source(id)?.work.title ?? "")}\n${words}`;
  const turn = view.state.turns.get(id);
  return turn && turn.kind !== "reply" ? `${legible(turn.actor.name)}: ${words}` : words;
}
