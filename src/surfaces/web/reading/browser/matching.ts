// Finds a quotation from an access copy in a PDF's text layer. The two differ in spaces, hyphens, ligatures, marks and
// order, so only letters and digits are compared. The whole page is aligned, longest stretches first, and each letter
// is used once: words that a page has twice then fall where their neighbours do.

/** One page of the access copy, cut where the quotation begins and ends. */
export interface QuotedPage {
  sheet: number;
  before: string;
  words: string;
  after: string;
}

export interface Stretch {
  start: number;
  end: number;
}

/** `stretches` are offsets into the text layer. `found` and `letters` count the quotation's letters. */
export interface Match {
  stretches: Stretch[];
  found: number;
  letters: number;
}

/** The same letters, at `ours` in the access copy and at `theirs` in the text layer. */
interface Run {
  ours: number;
  theirs: number;
  length: number;
}

/** In letters: the shortest run that stands by itself, and the run that shows a place to be more than chance. */
const [SEED, SURE] = [8, 20];
/** A seed that a page has more often than this, as in a table of zeros, tells nothing. */
const MOST_REPEATS = 40;
/** The longest gap between two runs in which shorter ones are looked for. */
const GAP = 120;
const ENOUGH = 0.85;
const FREE = -1;

export function isFound(matches: Match[]): boolean {
  const sum = (part: "found" | "letters"): number => matches.reduce((all, match) => all + match[part], 0);
  return sum("found") > 0 && sum("found") >= ENOUGH * sum("letters");
}

export function matchOn(layer: string, { before, words, after }: Omit<QuotedPage, "sheet">): Match {
  const [lead = "", quoted = "", rest = ""] = [before, words, after].map((text) => lettersOf(text).letters);
  const { letters, offsets } = lettersOf(layer);
  const ours = lead + quoted + rest;
  const alignment = new Alignment(ours, letters);
  const { start, end } = { start: lead.length, end: lead.length + quoted.length };
  const isSure = alignment.runs.some(
    (run) =>
      run.length >= Math.min(SURE, ours.length) &&
      run.ours < end + SEED &&
      run.ours + run.length > start - SEED,
  );
  const places = isSure ? [...alignment.places.slice(start, end)] : [];
  const found = whole(letters, quoted, places) ?? withoutStrays(places);
  return {
    stretches: found.map(({ start, end }) =>
      withPunctuation(layer, offsets[start] ?? 0, offsets[end - 1] ?? 0),
    ),
    found: found.reduce((sum, { start, end }) => sum + end - start, 0),
    letters: quoted.length,
  };
}

/** The quotation in one piece, if it stands so where its middle was placed. Its ends may have been drawn to neighbours. */
function whole(letters: string, quoted: string, places: number[]): Stretch[] | null {
  const middle = Math.floor(places.length / 2);
  const start = (places[middle] ?? FREE) - middle;
  return start >= 0 && letters.startsWith(quoted, start) ? [{ start, end: start + quoted.length }] : null;
}

/** A few letters far from all the rest are likelier to be chance than part of the quotation. */
function withoutStrays(places: number[]): Stretch[] {
  const stretches = joined(places.filter((place) => place !== FREE).sort((a, b) => a - b));
  return stretches.filter(
    ({ start, end }, at) =>
      end - start >= SEED ||
      start - (stretches[at - 1]?.end ?? Number.NEGATIVE_INFINITY) <= SURE ||
      (stretches[at + 1]?.start ?? Number.POSITIVE_INFINITY) - end <= SURE,
  );
}

/** The letters and digits of a text, without case or accents, and the offset from which each came. */
export function lettersOf(text: string): { letters: string; offsets: number[] } {
  let letters = "";
  const offsets: number[] = [];
  for (const { 0: character, index } of text.matchAll(/\S/gu)) {
    const bare = /[a-z\d]/.test(character)
      ? character
      : character
          .normalize("NFKD")
          .toLowerCase()
          .replace("ı", "i")
          .replace(/[^\p{Ll}\p{Lo}\p{N}]/gu, "");
    letters += bare;
    while (offsets.length < letters.length) offsets.push(index);
  }
  return { letters, offsets };
}

function joined(places: number[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const place of places) {
    const last = stretches.at(-1);
    if (last?.end === place) last.end++;
    else stretches.push({ start: place, end: place + 1 });
  }
  return stretches;
}

function withPunctuation(layer: string, first: number, last: number): Stretch {
  const opening = /[\p{Ps}\p{Pi}]*$/u.exec(layer.slice(Math.max(0, first - 2), first))?.[0] ?? "";
  const closing = /^.[\p{M}\p{Pe}\p{Pf}\p{Po}-]*/su.exec(layer.slice(last, last + 5))?.[0] ?? "";
  return { start: first - opening.length, end: last + closing.length };
}

class Alignment {
  /** For each of our letters, its place among theirs. */
  readonly places: Int32Array;
  readonly runs: Run[] = [];
  readonly #taken: Uint8Array;
  readonly #ours: string;
  readonly #theirs: string;

  constructor(ours: string, theirs: string) {
    [this.#ours, this.#theirs] = [ours, theirs];
    this.places = new Int32Array(ours.length).fill(FREE);
    this.#taken = new Uint8Array(theirs.length);
    const seed = Math.max(1, Math.min(SEED, ours.length));
    this.#takeLongestFirst(commonRuns(ours, theirs, seed), seed);
    this.#fillGaps();
  }

  #takeLongestFirst(runs: Run[], least: number): void {
    const byLength: Run[][] = [];
    const put = (run: Run): void => {
      byLength[run.length] ??= [];
      byLength[run.length]?.push(run);
    };
    for (const run of runs) put(run);
    for (let length = byLength.length - 1; length >= least; length--) {
      const free = (byLength[length] ?? []).flatMap((run) => this.#freePartsOf(run));
      for (const run of free) if (run.length < length) put(run);
      const rivals = free.filter((run) => run.length === length);
      const [ours, theirs] = [tally(rivals, "ours"), tally(rivals, "theirs")];
      // Where two places fit equally well, neither is taken.
      for (const run of rivals.filter((one) => ours.get(one.ours) === 1 && theirs.get(one.theirs) === 1))
        for (const part of this.#freePartsOf(run)) if (part.length >= least) this.#take(part);
    }
  }

  /** Between two runs that are neighbours on both sides lie formulas, raised letters and short cells. */
  #fillGaps(): void {
    const runs = this.runs.toSorted((a, b) => a.ours - b.ours);
    for (const [at, next] of runs.entries()) {
      const last = runs[at - 1] ?? { ours: 0, theirs: 0, length: 0 };
      const [ours, theirs] = [last.ours + last.length, last.theirs + last.length];
      const [ourGap, theirGap] = [next.ours - ours, next.theirs - theirs];
      if (ourGap > GAP || theirGap <= 0 || theirGap > 2 * ourGap + SEED) continue;
      const within = commonRuns(
        this.#ours.slice(ours, next.ours),
        this.#theirs.slice(theirs, next.theirs),
        1,
      );
      for (const run of within.sort((a, b) => b.length - a.length))
        for (const part of this.#freePartsOf({ ...run, ours: ours + run.ours, theirs: theirs + run.theirs }))
          this.#take(part);
    }
  }

  #freePartsOf({ ours, theirs, length }: Run): Run[] {
    const parts: Run[] = [];
    let from = 0;
    for (let at = 0; at <= length; at++) {
      if (at < length && this.places[ours + at] === FREE && !this.#taken[theirs + at]) continue;
      if (at > from) parts.push({ ours: ours + from, theirs: theirs + from, length: at - from });
      from = at + 1;
    }
    return parts;
  }

  #take(run: Run): void {
    this.runs.push(run);
    this.#taken.fill(1, run.theirs, run.theirs + run.length);
    for (let at = 0; at < run.length; at++) this.places[run.ours + at] = run.theirs + at;
  }
}

function tally(runs: Run[], side: "ours" | "theirs"): Map<number, number> {
  const counts = new Map<number, number>();
  for (const run of runs) counts.set(run[side], (counts.get(run[side]) ?? 0) + 1);
  return counts;
}

/** Every run of at least `seed` letters that both texts have, each as long as it can be. */
function commonRuns(ours: string, theirs: string, seed: number): Run[] {
  const seeds = new Map<string, number[]>();
  for (let at = 0; at + seed <= theirs.length; at++) {
    const letters = theirs.slice(at, at + seed);
    if (!seeds.get(letters)?.push(at)) seeds.set(letters, [at]);
  }
  const runs: Run[] = [];
  /** For each shift between the texts, how far its last run reached. */
  const reached = new Map<number, number>();
  for (let at = 0; at + seed <= ours.length; at++) {
    const places = seeds.get(ours.slice(at, at + seed)) ?? [];
    for (const place of places.length > MOST_REPEATS ? [] : places) {
      const shift = place - at;
      if ((reached.get(shift) ?? 0) > at) continue;
      let [start, end] = [at, at + seed];
      while (start > 0 && ours[start - 1] === theirs[start - 1 + shift]) start--;
      while (end < ours.length && ours[end] === theirs[end + shift]) end++;
      reached.set(shift, end);
      runs.push({ ours: start, theirs: start + shift, length: end - start });
    }
  }
  return runs;
}
