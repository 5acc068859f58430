import { parsePointer } from "../../base/core/pointer.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";

/** `RUN_WORDS` shared words in a row count as a quotation. So does the whole of a shorter turn that has `LEAST_WORDS`. */
const RUN_WORDS = 8;
const LEAST_WORDS = 4;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])+/gu;

/**
 * The turns that a text quotes, withdrawn ones included. Code cannot tell who copied whom, so shared wording counts,
 * unless the turn cites one of `copies`: the access copies that the text is taken from, which came before it.
 */
export function turnsQuotedIn(state: RecordState, text: string, copies: string[] = []): string[] {
  const words = wordsOf(text);
  const whole = ` ${words.join(" ")} `;
  const runs = new Set(runsOf(words));
  const pointedAt = new Set(text.match(/(?<=\bturn:)t\d+/g));
  const shares = (turn: Turn): boolean => {
    const said = wordsOf(withoutMarkers(talkIn(state, turn)));
    if (said.length < RUN_WORDS) return said.length >= LEAST_WORDS && whole.includes(` ${said.join(" ")} `);
    if (words.length < RUN_WORDS) return words.length >= LEAST_WORDS && ` ${said.join(" ")} `.includes(whole);
    return runsOf(said).some((run) => runs.has(run));
  };
  return state.turns
    .all()
    .filter((turn) => pointedAt.has(turn.id) || (!cites(turn, copies) && shares(turn)))
    .map(({ id }) => id);
}

/** A notice only repeats other text, and a document that was handed to `/draft` was not said to anyone. */
function talkIn(state: RecordState, turn: Turn): string {
  if (turn.kind === "notice") return "";
  const text = state.texts.text(`turn:${turn.id}`);
  return turn.kind === "command" ? text.replace(/^[ \t]*\/draft\s[\s\S]*/im, "") : text;
}

function cites({ answer }: Turn, copies: string[]): boolean {
  const pointers = answer?.citations.flatMap((citation) => citation.pointers) ?? [];
  return pointers.some((pointer) => copies.includes(parsePointer(pointer).id));
}

/** She copies a reply as it was displayed, where a marker had become something else. */
function withoutMarkers(text: string): string {
  return text.replace(/\[S\d[\d\s,;S–-]{0,100}\]/g, " ");
}

function wordsOf(text: string): string[] {
  const unaccented = text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "");
  return unaccented.toLowerCase().match(WORD) ?? [];
}

function runsOf(words: string[]): string[] {
  return words.slice(RUN_WORDS - 1).map((_, start) => words.slice(start, start + RUN_WORDS).join(" "));
}
