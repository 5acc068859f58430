import { plain } from "../../../base/core/markdown-text.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Bench } from "../engine/bench.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent, type Seat } from "../engine/said.ts";

export type Stance = "speaks" | "agrees" | "differs" | "nothing to add";

/** One mind's turn to speak. All its words are pointers into recorded speeches. */
export interface Minute {
  number: number;
  mind: Seat;
  other: Seat;
  /** In code's words, such as "round 1". */
  occasion: string;
  heard: Heard;
  /** Null when it was absent. */
  stance: Stance | null;
  /** The other's words that were put to it, and the part of them that it chose to answer. */
  given: string[];
  answers: string[];
  /** What it said for itself: all its speech, unless that was stopped. */
  words: string | null;
  /** The sentence in which it began to speak for the other. */
  stoppedAt: string | null;
}

const STANCES: Record<Stance, string> = {
  speaks: "",
  agrees: "agrees",
  differs: "differs",
  "nothing to add": "has nothing to add",
};

/** The words of one mind that there is something to answer in. */
export function wordsOf(minutes: Minute[], mind: Seat): string[] {
  return minutes.flatMap((minute) =>
    minute.mind.id === mind.id && minute.stance !== "nothing to add" ? (minute.words ?? []) : [],
  );
}

/** What followed the place where a speech was stopped is not to be quoted. */
export function benchOf(minutes: Minute[]): Bench {
  return { heard: minutes.map(({ heard, words }) => ({ ...heard, part: words })) };
}

export function headingOf({ number, mind, occasion, stance }: Minute): string {
  const how = stance === null ? "is absent. Do not guess at its answer" : STANCES[stance];
  return `## Minute ${number}: ${legible(`${mind.name} (${occasion}) ${how}`).trim()}`;
}

/** For a seat to read, word for word. */
export function minutesAsHeard(view: LibraryView, minutes: Minute[]): Piece[] {
  return minutes.flatMap((minute): Piece[] => [
    `${headingOf(minute)}\n\n`,
    ...(minute.words ? [...Reading.at(view, minute.words).quotations(), "\n\n"] : []),
    minute.stoppedAt ? "It was stopped there, because it began to speak for the other.\n\n" : "",
  ]);
}

/** "**Tally**, in minute 3", for a pointer into any of the minutes. */
export function sourceOf(minutes: Minute[], pointer: string): string {
  const minute = minutes.find(({ heard }) => isPresent(heard) && pointer.startsWith(`turn:${heard.speech}#`));
  if (!minute) throw new Error("Only the words of a minute can be quoted.");
  return `**${plain(minute.mind.name)}**, in minute ${minute.number}`;
}

export function minutesPage(view: LibraryView, minutes: Minute[]): Page {
  const page = new Page(view);
  for (const { number, mind, other, occasion, heard, stance, answers, words, stoppedAt } of minutes) {
    const [name, othersName] = [plain(mind.name), plain(other.name)];
    page.frame(`#### ${number}. ${name} · ${plain(occasion)} · ${page.modelOf(heard)}`);
    if (!isPresent(heard)) page.frame(`**Absent.** ${plain(heard.absent.message)}`);
    for (const pointer of answers) page.frame(`In answer to ${sourceOf(minutes, pointer)}:`).quote(pointer);
    if (stance && STANCES[stance]) page.frame(`**${name} ${STANCES[stance]}${words ? ":" : "."}**`);
    if (words) page.quote(words);
    if (stoppedAt)
      page
        .frame(`**Stopped.** ${name} began to speak for ${othersName}, who is asked instead. It had said:`)
        .quote(stoppedAt)
        .frame("The whole answer is in stopped.md, in the sitting's folder.");
  }
  return page;
}
