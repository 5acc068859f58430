import { plain } from "../../../base/core/markdown-text.ts";
import { count, series } from "../../../base/core/words.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { absentFrom, type Bench, findWords, isSameSpeech, type Named, spokeAt } from "./bench.ts";
import { Page } from "./page.ts";
import { type Heard, isPresent, wordCount } from "./said.ts";
import type { Sitting } from "./sitting.ts";
import type { Gist } from "./synthesis.ts";

const DIFFERENCES_SHOWN = 2;
const DISSENT_WORDS = 50;
const UNCHECKED =
  "*Only the result went to the verifier. What these minutes add to it has not been checked against your holdings.*";

/** What a form hands over to be written up. */
export interface Account {
  bench: Bench;
  /** Its synthesis, or a page that stands in for the answer when there is none. */
  gist: Heard<Gist> | Page;
  /** For a form that gives no advice, what it gives instead. */
  heading?: string;
  /** Code's own words, which she must not miss. */
  notices?: (string | false | null)[];
  /**
   * Words that their seat itself marked as standing apart. They are shown even if the synthesis leaves them out.
   * `grounds` are code's quotations of what they rest on.
   */
  dissents?: { seat: Named; pointer: string; how: string; grounds?: string[] }[];
  /** The thing that she asked to have made, which follows the half page. */
  made?: Page | null;
  minutes: Page;
}

/** Every form's result, and its full minutes. Both begin with the same half page. */
export function writtenUp(sitting: Sitting, account: Account): { result: Page; minutes: Page } {
  const { made, minutes } = account;
  return {
    result: halfPage(sitting, account, DIFFERENCES_SHOWN).append(made),
    minutes: halfPage(sitting, account, Number.POSITIVE_INFINITY)
      .append(made)
      .frame(UNCHECKED)
      .append(minutes),
  };
}

function halfPage(sitting: Sitting, account: Account, most: number): Page {
  const { view } = sitting;
  const { bench, gist, heading = "The answer", notices = [], dissents = [] } = account;
  const said = gist instanceof Page || !isPresent(gist) ? null : gist;
  const page = sitting.page().heading(heading);
  if (gist instanceof Page) page.append(gist);
  else page.byline(gist);
  if (said) page.excerpt(said, said.answer.answer);
  page
    .frame(attendance(bench, gist instanceof Page ? null : gist.seat.id), ...notices)
    .heading("Where the seats differ");

  const differences = said?.answer.differences ?? [];
  const quoted: string[] = [];
  for (const { about, sides } of differences.slice(0, most)) {
    if (said) page.excerpt(said, about);
    const found = sides.map((side) => findWords(view, bench, side));
    for (const { seat, pointer } of found.filter((side) => side !== null)) {
      page.frame(`In the words of **${plain(seat.name)}**:`).quote(pointer);
      quoted.push(pointer);
    }
    page.frame(
      found.includes(null) && "*Carrel removed words that were given to a seat that did not say them.*",
    );
  }
  const leftOut = dissents.filter(
    ({ pointer, grounds }) => grounds || !quoted.some((other) => isSameSpeech(pointer, other)),
  );
  for (const { seat, pointer, how, grounds = [] } of leftOut) {
    const opening = openingOf(view, pointer);
    page.frame(`**${plain(seat.name)}** ${how}${opening === pointer ? "" : ", and begins"}:`).quote(opening);
    page.frame(...grounds);
  }
  const more = differences.length - most;
  const none = spokeAt(bench).length > 1 ? "No difference was named." : "There were no two seats to differ.";
  page.frame(
    more > 0 && `The minutes have ${count(more, "more difference")}.`,
    differences.length + dissents.length === 0 && none,
  );

  page.heading("What would settle it");
  return said?.answer.would_settle.trim()
    ? page.excerpt(said, said.answer.would_settle)
    : page.frame("There was no synthesis to say.");
}

/** A rack has too many lenses for those that were not picked to be news. */
function attendance(bench: Bench, writer: string | null): string {
  const groups: [string, Named[]][] = [
    ["Heard:", spokeAt(bench)],
    ["**Absent:**", absentFrom(bench)],
    ["Not called:", (bench.uncalled ?? []).filter(({ tier, id }) => tier !== "lens" && id !== writer)],
  ];
  return groups
    .filter(([, seats]) => seats.length > 0)
    .map(([label, seats]) => `${label} ${series(seats.map(({ name }) => plain(name)))}.`)
    .join(" ");
}

function openingOf(view: LibraryView, pointer: string): string {
  const reading = Reading.at(view, pointer);
  const { start } = reading.span;
  const ends = reading.sentences().map(({ end }) => end);
  const end = ends.findLast(
    (end, place) => place === 0 || wordCount(reading.text({ start, end })) <= DISSENT_WORDS,
  );
  return end === undefined || end === ends.at(-1) ? pointer : reading.pointer({ start, end });
}
