import { distance } from "fastest-levenshtein";
import { misuse } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import type { Asked, Form } from "./form.ts";

/** People put a space after each comma of a list. */
const SETTING = /^([a-z][a-z-]*)=((?:[^\s,]+, ?)*[^\s,]+)(?:\s+|$)/i;
const WORD = /^([a-z][a-z-]*)[:,.]?(?:\s+|$)/i;
/** "Decision theory: is it of use?" names no mode. */
const SENTENCE = /^[A-Z][a-z-]*[ \t]+\p{Ll}+(?![\p{Ll}=-])/u;
const SHORTEST_MISSPELLING = 4;
const TURNS_LOOKED_BACK = 50;

/** Reads a mode and settings, in any order, from the start of the words. The rest is the topic, exactly as written. */
export function readRequest(view: LibraryView, form: Form, argument: string): Asked {
  const modes = form.modes(view);
  const known = [...form.settings, "seed", "missing"];
  const settings: Record<string, string> = {};
  let mode: string | undefined;
  let rest = argument;
  for (;;) {
    const [setting = "", written = "", value = ""] = SETTING.exec(rest) ?? [];
    const [word = "", named = ""] = WORD.exec(rest) ?? [];
    const key = written.toLowerCase();
    if (known.includes(key)) {
      if (key in settings) throw misuse(form, `${code(key)} is given twice.`);
      settings[key] = value.replaceAll(", ", ",");
      rest = rest.slice(setting.length);
    } else if (key.length >= SHORTEST_MISSPELLING && known.some((name) => distance(name, key) <= 2)) {
      throw misuse(form, `There is no setting ${code(key)}, only ${series(known.map(code))}.`);
    } else if (mode === undefined && modes.includes(named.toLowerCase()) && !SENTENCE.test(rest)) {
      mode = named.toLowerCase();
      rest = rest.slice(word.length);
    } else {
      return { mode: mode ?? modes[0] ?? "", settings, topic: rest };
    }
  }
}

/** A setting such as `lenses=theory,user`. Repeats are kept, for the form to refuse. */
export function listIn(value: string | undefined): string[] {
  return value?.toLowerCase().split(",") ?? [];
}

/** The pointer to `words`, with which the text at `pointer` ends. */
export function endOf(pointer: string, words: string): string {
  const { kind, id, span } = parsePointer(pointer);
  const end = span?.end ?? 0;
  return pointerTo(kind, id, { start: end - Buffer.byteLength(words), end });
}

export function lastMessageBefore(
  { state }: LibraryView,
  command: { turn: string; conversation: string },
): Turn | null {
  const message = state.turns
    .last("conversation", command.conversation, TURNS_LOOKED_BACK)
    .findLast(
      (turn) =>
        turn.kind === "message" && state.stands(turn) && turnNumber(turn.id) < turnNumber(command.turn),
    );
  return message ?? null;
}
