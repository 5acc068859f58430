import { parsePointer } from "../../../base/core/pointer.ts";
import { standsIn } from "../../../base/core/quotations.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Heard, isPresent, pointerIn, type Seat } from "./said.ts";

const MOST_SENTENCES = 3;

export type Named = Pick<Seat, "tier" | "id" | "name">;

/** The seats that a synthesis is about. */
export interface Bench {
  /** Each speech and absence. `part` points to the only words of a speech that may be quoted. */
  heard: (Heard & { part?: string | null })[];
  /** Those that could have been called, and were not. */
  uncalled?: Named[];
}

export function spokeAt({ heard }: Bench): Named[] {
  return distinct(heard.filter(isPresent).map(({ seat }) => seat));
}

/** Those that were called, and never gave an answer. */
export function absentFrom(bench: Bench): Named[] {
  const spoke = spokeAt(bench).map(({ id }) => id);
  return distinct(bench.heard.map(({ seat }) => seat)).filter(({ id }) => !spoke.includes(id));
}

export function speechesOf(view: LibraryView, { heard }: Bench, { id }: Named): Reading[] {
  return heard.flatMap((one) =>
    one.seat.id === id && isPresent(one) && one.speech && one.part !== null
      ? Reading.at(view, one.part ?? pointerIn(one))
      : [],
  );
}

/** The fewest whole sentences of a seat's that hold `words`. Null if it did not say them. */
export function findWords(
  view: LibraryView,
  bench: Bench,
  side: { seat: string; words: string },
): { seat: Named; pointer: string } | null {
  const wanted = side.seat.trim().toLowerCase();
  const seat = spokeAt(bench).find(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
  const words = side.words.replace(/\{\d+\}/g, "");
  if (!seat || !/[\p{L}\p{N}]/u.test(words.replace(/\[[^\]]*\]/g, ""))) return null;
  const speeches = speechesOf(view, bench, seat).filter((speech) => standsIn(words, speech.text()));
  for (let length = 1; length <= MOST_SENTENCES; length++)
    for (const speech of speeches) {
      const sentences = speech.sentences();
      for (const [place, { start }] of sentences.entries()) {
        const end = sentences[place + length - 1]?.end;
        if (end && standsIn(words, speech.text({ start, end })))
          return { seat, pointer: speech.pointer({ start, end }) };
      }
    }
  return null;
}

export function isSameSpeech(one: string, other: string): boolean {
  return parsePointer(one).id === parsePointer(other).id;
}

function distinct(seats: Named[]): Named[] {
  return [...new Map(seats.map((seat) => [seat.id, seat])).values()];
}
