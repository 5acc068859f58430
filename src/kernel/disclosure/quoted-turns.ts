import { parsePointer } from "../../base/core/pointer.ts";
import { turnNumber } from "../record/paths.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";

/** `RUN_WORDS` shared words in a row count as a quotation. So does the whole of a shorter turn that has `LEAST_WORDS`. */
const RUN_WORDS = 8;
const LEAST_WORDS = 4;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])+/gu;

export interface Quoting {
  text: string;
  /** The access copies that the text is taken from. A turn that cites one of them has copied the text, and not the other way round. */
  copies?: string[];
}

/**
 * The turns that a text quotes, withdrawn ones included. Code cannot tell who copied whom, so shared wording counts,
 * unless a reply has it from a source that it cites.
 */
export function turnsQuotedIn(state: RecordState, text: string, copies: string[] = []): string[] {
  return (turnsQuotedInEach(state, [{ text, copies }])[0] ?? []).map(({ id }) => id);
}

/** The same for many texts, in one pass over the transcript. */
export function turnsQuotedInEach(state: RecordState, texts: Quoting[]): Turn[][] {
  const holders = new Map<string, Set<number>>();
  const hold = (key: string, place: number): unknown =>
    holders.set(key, (holders.get(key) ?? new Set<number>()).add(place));
  const wholes = texts.map(({ text }, place) => {
    const words = wordsOf(text);
    for (const run of [...runsOf(words), ...runsOf(words, LEAST_WORDS)]) hold(run, place);
    for (const id of text.match(/\bturn:t\d+/g) ?? []) hold(id, place);
    return { words: words.length, joined: ` ${words.join(" ")} ` };
  });
  const short = [...wholes.entries()].filter(([, { words }]) => words >= LEAST_WORDS && words < RUN_WORDS);
  const holding = (key: string): number[] => [...(holders.get(key) ?? [])];

  const quoted = texts.map((): Turn[] => []);
  for (const turn of texts.length > 0 ? state.turns.all() : []) {
    const said = wordsOf(withoutMarkers(talkIn(state, turn)));
    const whole = ` ${said.join(" ")} `;
    const shared =
      said.length < RUN_WORDS
        ? holding(runsOf(said, LEAST_WORDS)[0] ?? "")
            .filter((place) => wholes[place]?.joined.includes(whole))
            .map((place) => ({ place, wording: whole }))
        : [
            ...runsOf(said).flatMap((run) => holding(run).map((place) => ({ place, wording: ` ${run} ` }))),
            ...short.flatMap(([place, { joined }]) =>
              whole.includes(joined) ? { place, wording: joined } : [],
            ),
          ];
    const copying = new Set<number>();
    let cited: string | undefined;
    for (const { place, wording } of shared) {
      if (copying.has(place) || cites(turn, texts[place]?.copies ?? [])) continue;
      // A reply may have been withdrawn for the very words that it quoted.
      cited ??= turn.withdrawn ? "" : ` ${wordsCitedBy(state, turn).join(" ")} `;
      if (!cited.includes(wording)) copying.add(place);
    }
    for (const place of new Set([...copying, ...holding(`turn:${turn.id}`)])) quoted[place]?.push(turn);
  }
  return quoted;
}

/** Later turns of models and of Carrel, in any conversation, that repeat a person's wording. */
export function repliesRepeating(state: RecordState, wordings: Turn[]): Turn[] {
  const hers = wordings.filter(({ actor }) => actor.kind === "person");
  const all = hers.length > 0 ? state.turns.all() : [];
  return hers.flatMap((turn) => all.filter(repeating(state, turn)));
}

/** Tells whether a later turn, not a person's, has this turn's wording, and does not have it from a source that it cites. */
export function repeating(state: RecordState, { id }: Turn): (turn: Turn) => boolean {
  const wordsAt = (pointer: string): string[] => wordsOf(withoutMarkers(state.texts.text(pointer)));
  const words = wordsAt(`turn:${id}`);
  const length = Math.max(LEAST_WORDS, Math.min(RUN_WORDS, words.length));
  const hers = new Set(runsOf(words, length));
  return (turn) => {
    if (turn.actor.kind === "person" || turnNumber(turn.id) <= turnNumber(id)) return false;
    const shared = runsOf(wordsAt(`turn:${turn.id}`), length).filter((run) => hers.has(run));
    if (shared.length === 0) return false;
    const cited = (turn.answer?.citations ?? [])
      .flatMap(({ pointers }) => pointers)
      .filter((one) => one.startsWith("doc:"));
    const fromSources = new Set(cited.flatMap((pointer) => runsOf(wordsAt(pointer), length)));
    return shared.some((run) => !fromSources.has(run));
  };
}

/** Whether a source is a conversation that was exported, and then added. It goes by the export's opening words. */
export function isExportedConversation({ texts }: RecordState, copy: string): boolean {
  return /Conversation\s+c\d+\s+of\s+a\s+Carrel\s+library/.test(texts.text(`doc:${copy}`));
}

/** A notice only repeats other text, and a document that was handed to `/draft` was not said to anyone. */
function talkIn(state: RecordState, turn: Turn): string {
  if (turn.kind === "notice") return "";
  const text = state.texts.text(`turn:${turn.id}`);
  return turn.kind === "command" ? text.replace(/^[ \t]*\/draft\s[\s\S]*/im, "") : text;
}

function wordsCitedBy({ texts }: RecordState, { answer }: Turn): string[] {
  const pointers = new Set(answer?.citations.flatMap((citation) => citation.pointers));
  return [...pointers].flatMap((pointer) => (pointer.startsWith("doc:") ? wordsOf(texts.text(pointer)) : []));
}

function cites({ answer }: Turn, copies: string[]): boolean {
  const pointers = answer?.citations.flatMap((citation) => citation.pointers) ?? [];
  return pointers.some((pointer) => copies.includes(parsePointer(pointer).id));
}

/** She copies a reply as it was displayed, where a marker had become something else. */
function withoutMarkers(text: string): string {
  return text.replace(/\[S\d[\d\s,;S–-]{0,100}\]/g, " ");
}

export function wordsOf(text: string): string[] {
  const unaccented = text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "");
  return unaccented.toLowerCase().match(WORD) ?? [];
}

function runsOf(words: string[], length: number = RUN_WORDS): string[] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(" "));
}
